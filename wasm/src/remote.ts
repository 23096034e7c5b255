// Calls the jobs of a worker, for one training.
import { isDisposable } from "./data.js";
import { DriftlineError } from "./errors.js";
import type { TrainOptions } from "./options.js";
import { compiled, workerScript } from "./runtime.js";
import { spawn, type Thread } from "./thread.js";
import type { Jobs, Reply } from "./worker.js";

const stopped = () => new DriftlineError("stopped", "the training was stopped");

export class Remote {
  readonly #thread: Thread;
  readonly #signal?: AbortSignal;
  readonly #pending = new Map<number, { resolve(value: never): void; reject(e: unknown): void }>();
  readonly #abort = () => this.close(this.#signal?.reason);
  #closed?: { reason: unknown };
  #calls = 0;

  private constructor(signal?: AbortSignal) {
    this.#thread = spawn(
      workerScript(),
      (reply) => this.#receive(reply),
      (reason) => this.close(new DriftlineError("unavailable", `the worker failed: ${reason}`)),
    );
    this.#signal = signal;
    signal?.addEventListener("abort", this.#abort);
  }

  /** Starts a worker and gives it its first job. The worker ends if that fails. */
  static async open<Result>(
    { signal, threads }: Pick<TrainOptions, "signal" | "threads">,
    first: (remote: Remote) => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const remote = new Remote(signal);
    try {
      await remote.call("boot", await compiled(), threads);
      return await first(remote);
    } catch (error) {
      remote.close(error);
      throw error;
    }
  }

  async call<Job extends keyof Jobs>(
    job: Job,
    ...args: Parameters<Jobs[Job]>
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    if (this.#closed) throw this.#closed.reason;
    const id = this.#calls++;
    this.#thread.postMessage(
      { id, job, args },
      (args as unknown[]).filter(isDisposable).map(({ buffer }) => buffer),
    );
    this.#thread.ref?.();
    return new Promise<never>((resolve, reject) => {
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** Ends the worker. Unanswered and later calls reject with `reason`. */
  close(reason: unknown = stopped()): void {
    if (this.#closed) return;
    this.#closed = { reason };
    this.#signal?.removeEventListener("abort", this.#abort);
    for (const call of this.#pending.values()) call.reject(reason);
    this.#pending.clear();
    this.#thread.terminate();
  }

  #receive(reply: Reply): void {
    const call = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (this.#pending.size === 0) this.#thread.unref?.();
    if ("code" in reply) call?.reject(new DriftlineError(reply.code, reply.message));
    else call?.resolve(reply.value as never);
  }
}
