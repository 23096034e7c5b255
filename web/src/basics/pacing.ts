/** Runs a task now or, if it is under way, once more afterwards. */
export function coalesced(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let wanted = false;
  const drain = async () => {
    try {
      while (wanted) {
        wanted = false;
        // A failure that a later request has overtaken no longer matters.
        await task().catch((error) => {
          if (!wanted) throw error;
        });
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    wanted = true;
    // Started later, so that a task which asks for itself finds it under way.
    return (running ??= Promise.resolve().then(drain));
  };
}

/** Keeps a recurring task to a share of one core, however slow the machine or the task. */
export class Pace {
  #running?: Promise<void>;
  #startedAt = -Infinity;
  #freeAt = 0;

  constructor(
    private readonly share: number,
    private readonly leastGapMs: number,
  ) {}

  /** Runs the task unless the last one was too recent, by its own measure or by `gapMs`. */
  async offer(task: () => Promise<void>, gapMs = 0): Promise<void> {
    const freeAt = Math.max(this.#freeAt, this.#startedAt + gapMs);
    if (!this.#running && performance.now() >= freeAt) await this.insist(task);
  }

  /** Runs the task as soon as the last one has ended. */
  async insist(task: () => Promise<void>): Promise<void> {
    while (this.#running) await this.#running.catch(() => {});
    const start = (this.#startedAt = performance.now());
    await (this.#running = task().finally(() => {
      this.#running = undefined;
      this.#freeAt = start + Math.max(this.leastGapMs, (performance.now() - start) / this.share);
    }));
  }
}

/** Keeps the latest result of a slow task until its key changes. A failure is not kept. */
export function remembered<Inputs extends unknown[], Result>(
  keyOf: (...inputs: Inputs) => unknown,
  task: (...inputs: Inputs) => Promise<Result>,
): (...inputs: Inputs) => Promise<Result> {
  let kept: { key: string; result: Promise<Result> } | undefined;
  return (...inputs) => {
    const key = JSON.stringify(keyOf(...inputs));
    if (kept?.key !== key) {
      const result = task(...inputs);
      kept = { key, result };
      result.catch(() => kept?.result === result && (kept = undefined));
    }
    return kept.result;
  };
}
