// Lends threads to one instance of the core. Each is a worker with a bare instance on the same
// memory. The other side is wasm/bindings/threads.cpp.
import { growTo, type Code } from "./memory.js";
import { builtin } from "./node.js";
import { spawn } from "./thread.js";

export interface ThreadExports {
  allow_threads(most: number, maySleep: boolean): void;
  current_shift(): number;
  dismiss_shift(): void;
  serve_shift(worker: number, shift: number): void;
  abandon_task(): void;
  thread_local_size(): number;
  malloc(bytes: number): number;
  free(address: number): void;
  __wasm_init_tls(address: number): void;
  _emscripten_stack_restore(address: number): void;
}

/** A batch has 8 shards, or 16 if it is large, so more threads would only wait. */
const USUAL_THREADS = 8;
const MOST_THREADS = 16;
const STACK_BYTES = 1 << 20;

const aligned = (address: number) => Math.ceil(address / 16) * 16;

function cores(): number {
  return (
    globalThis.navigator?.hardwareConcurrency ?? builtin?.("node:os").availableParallelism() ?? 1
  );
}

export class Helpers {
  readonly #script: URL;
  readonly #code: Code;
  readonly #memory: WebAssembly.Memory;
  readonly #core: ThreadExports;
  #hired: Promise<void>[] = [];

  constructor(script: URL, code: Code, memory: WebAssembly.Memory, core: ThreadExports) {
    this.#script = script;
    this.#code = code;
    this.#memory = memory;
    this.#core = core;
    if (code.shared) core.allow_threads(MOST_THREADS, !("document" in globalThis));
  }

  /** Resolves when this many threads are ready, the caller's among them. 0 asks for every core. */
  async hire(threads = 0): Promise<void> {
    const wanted = Math.min(threads || Math.min(cores(), USUAL_THREADS), MOST_THREADS);
    while (this.#code.shared && this.#hired.length + 1 < wanted) {
      // The results are the same without a helper that cannot start.
      this.#hired.push(this.#start(this.#hired.length + 1).catch(() => {}));
    }
    await Promise.all(this.#hired);
  }

  dismiss(): void {
    this.#hired = [];
    this.#core.dismiss_shift();
  }

  #start(worker: number): Promise<void> {
    return new Promise((ready, fail) => {
      const core = this.#core;
      const block = core.malloc(core.thread_local_size() + STACK_BYTES + 32) >>> 0;
      if (block === 0) return fail(new Error("there is no memory for a stack"));
      const end = () => {
        thread.terminate();
        core.free(block);
        ready();
      };
      const joined = () => {
        thread.unref?.();
        ready();
      };
      const thread = spawn(this.#script, ({ id }) => (id === 0 ? joined() : end()), end);
      thread.postMessage(
        { id: 0, job: "join", args: [this.#code.module, this.#memory, block] },
        [],
      );
      thread.postMessage({ id: 1, job: "serve", args: [worker, core.current_shift()] }, []);
    });
  }
}

/** In a helper, this makes the bare instance. `block` is for its thread-local data and its stack. */
export function join(module: WebAssembly.Module, memory: WebAssembly.Memory, block: number) {
  const offered: Record<string, unknown> = {
    memory,
    emscripten_get_now: () => performance.now(), // A thread that waits for the allocator calls it.
    emscripten_resize_heap: (bytes: number) => growTo(memory, bytes >>> 0),
  };
  const imports: Record<string, Record<string, unknown>> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] =
      offered[name] ??
      (() => {
        throw new Error(`a helper cannot call ${name}`);
      });
  }
  const instance = new WebAssembly.Instance(module, imports as WebAssembly.Imports);
  const core = instance.exports as unknown as ThreadExports;
  const local = aligned(block);
  core.__wasm_init_tls(local);
  core._emscripten_stack_restore(aligned(local + core.thread_local_size()) + STACK_BYTES);
  return core;
}

/** In a helper, this takes tasks until the shift ends. */
export function serve(core: ThreadExports, worker: number, shift: number): void {
  try {
    core.serve_shift(worker, shift);
  } catch {
    core.abandon_task(); // Otherwise the caller would wait for ever.
  }
}
