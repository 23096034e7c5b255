// Loads the WebAssembly on first use, and keeps the calling thread's instance of it.
import { Engine } from "./engine.js";
import { DriftlineError } from "./errors.js";
import { builtin } from "./node.js";

let module: Promise<WebAssembly.Module> | undefined;
let current: Promise<Engine> | undefined;

async function compile(url: URL): Promise<WebAssembly.Module> {
  if (builtin && url.protocol === "file:") {
    return WebAssembly.compile(await builtin("node:fs/promises").readFile(url));
  }
  // compileStreaming would need a Content-Type that plain file servers may not send.
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** The compiled code, which every worker shares. */
export function compiled(): Promise<WebAssembly.Module> {
  const url = new URL("./driftline.wasm", import.meta.url);
  return (module ??= compile(url).catch((cause: unknown) => {
    module = current = undefined;
    throw new DriftlineError("unavailable", `cannot load ${url.href}: ${String(cause)}`, { cause });
  }));
}

export async function engine(): Promise<Engine> {
  const started = (current ??= compiled().then((code) => Engine.start(code)));
  const instance = await started;
  if (!instance.broken) return instance;
  if (current === started) current = undefined;
  return engine();
}

/** The bytes of WebAssembly memory that this thread holds. It never shrinks. */
export async function memorySize(): Promise<number> {
  return (await engine()).call("memorySize");
}
