// Loads the WebAssembly on first use, and keeps the calling thread's instance of it.
import { Engine } from "./engine.js";
import { DriftlineError } from "./errors.js";
import { compile, type Code } from "./memory.js";
import { builtin } from "./node.js";

/** Helpers outlast a call by this long, in case another follows. */
const IDLE_MS = 500;

let code: Promise<Code> | undefined;
let current: Promise<Engine> | undefined;
let idle: ReturnType<typeof setTimeout> | undefined;

async function download(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  if (builtin && url.protocol === "file:") return builtin("node:fs/promises").readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

// These two are written as assets' addresses, which bundlers copy and rewrite.
export const workerScript = () => new URL("./worker.js", import.meta.url);

export function compiled(): Promise<Code> {
  const url = new URL("./driftline.wasm", import.meta.url);
  return (code ??= download(url)
    .then(compile)
    .catch((cause: unknown) => {
      code = current = undefined;
      throw new DriftlineError("unavailable", `cannot load ${url.href}: ${String(cause)}`, {
        cause,
      });
    }));
}

export async function engine(): Promise<Engine> {
  const started = (current ??= compiled().then((code) => Engine.start(code, workerScript())));
  const instance = await started;
  if (!instance.broken) return instance;
  if (current === started) current = undefined;
  return engine();
}

/** Does some work on the calling thread, with helpers. 0 threads asks for every core. */
export async function withHelpers<Result>(
  threads: number | undefined,
  work: (core: Engine) => Result,
): Promise<Result> {
  const core = await engine();
  clearTimeout(idle);
  await core.helpers.hire(threads);
  try {
    return work(core);
  } finally {
    clearTimeout(idle);
    idle = setTimeout(() => core.helpers.dismiss(), IDLE_MS);
    idle.unref?.();
  }
}

/** The bytes of WebAssembly memory that this thread holds. It never shrinks. */
export async function memorySize(): Promise<number> {
  return (await engine()).call("memorySize");
}
