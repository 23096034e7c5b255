// Starts a worker, in a browser or in Node, and calls its jobs.
import { isDisposable } from "./data.js";
import { DriftlineError } from "./errors.js";
import { builtin } from "./node.js";
import { compiled } from "./runtime.js";
import type { Jobs, Reply, Request } from "./worker.js";

interface Thread {
  postMessage(request: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  /** Node: whether the thread keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

function spawn(receive: (reply: Reply) => void, fail: (reason: string) => void): Thread {
  // Written as an asset's address, which bundlers copy and rewrite.
  const url = new URL("./worker.js", import.meta.url);
  if (builtin && typeof Worker === "undefined") {
    // Flags such as --input-type would stop a file from loading.
    return new (builtin("node:worker_threads").Worker)(url, { execArgv: [] })
      .on("message", receive)
      .on("error", (error) => fail(String(error)));
  }
  // A worker's script must be of the page's origin, but may import from any.
  const wrapper =
    url.origin !== location.origin &&
    URL.createObjectURL(new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" }));
  const worker = new Worker(wrapper || url, { type: "module" });
  const release = () => wrapper && URL.revokeObjectURL(wrapper);
  worker.addEventListener("message", release, { once: true });
  worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => receive(data));
  worker.addEventListener("error", ({ message }) => {
    release();
    fail(message || `cannot load ${url.href}`);
  });
  return worker;
}

export class Remote {
  readonly #thread: Thread;
  readonly #signal?: AbortSignal;
  readonly #pending = new Map<number, { resolve(value: never): void; reject(e: unknown): void }>();
  readonly #abort = () => this.close(this.#signal?.reason);
  #closed?: { reason: unknown };
  #calls = 0;

  private constructor(signal?: AbortSignal) {
    this.#thread = spawn(
      (reply) => this.#receive(reply),
      (reason) => this.close(new DriftlineError("unavailable", `the worker failed: ${reason}`)),
    );
    this.#signal = signal;
    signal?.addEventListener("abort", this.#abort);
  }

  /** Starts a worker and gives it its first job. The worker ends if that fails. */
  static async open<Result>(
    signal: AbortSignal | undefined,
    first: (remote: Remote) => Promise<Result>,
  ): Promise<Result> {
    const module = await compiled();
    signal?.throwIfAborted();
    const remote = new Remote(signal);
    try {
      await remote.call("boot", module);
      return await first(remote);
    } catch (error) {
      remote.close(error);
      throw error;
    }
  }

  async call<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>) {
    if (this.#closed) throw this.#closed.reason;
    const id = this.#calls++;
    this.#thread.postMessage(
      { id, job, args },
      (args as unknown[]).filter(isDisposable).map(({ buffer }) => buffer),
    );
    this.#thread.ref?.();
    return new Promise<Awaited<ReturnType<Jobs[Job]>>>((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** Ends the worker. Unanswered and later calls reject with `reason`. */
  close(reason: unknown = new DriftlineError("stopped", "the training was stopped")): void {
    if (this.#closed) return;
    this.#closed = { reason };
    this.#signal?.removeEventListener("abort", this.#abort);
    this.#thread.terminate();
    for (const call of this.#pending.values()) call.reject(reason);
    this.#pending.clear();
  }

  #receive(reply: Reply): void {
    const call = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (this.#pending.size === 0) this.#thread.unref?.();
    if ("code" in reply) call?.reject(new DriftlineError(reply.code, reply.message));
    else call?.resolve(reply.value as never);
  }
}
