import { toWire, type Data } from "./data.js";
import { DriftlineError } from "./errors.js";
import { toEvaluation } from "./evaluation.js";
import { Model } from "./model.js";
import type { CrossValidateOptions, TrainOptions } from "./options.js";
import { Remote } from "./remote.js";
import type { Evaluation, Progress, Reading, Summary } from "./reports.js";
import { toJson, type WireEvaluation } from "./wire.js";

const dropped = new FinalizationRegistry((remote: Remote) => remote.close());

/** A fit that can be paused and looked at. Its worker ends when it finishes or is stopped. */
export class Training {
  /** How the table was read. */
  readonly reading: Reading;

  readonly #remote: Remote;
  readonly #onProgress?: (progress: Progress) => void;
  #progress: Progress;
  #wanted = false;
  #running?: Promise<Progress>;
  #result?: Promise<{ model: Model; summary: Summary }>;

  /** @internal */
  constructor(
    remote: Remote,
    start: { reading: Reading; progress: Progress },
    onProgress?: (progress: Progress) => void,
  ) {
    this.#remote = remote;
    this.reading = start.reading;
    this.#progress = start.progress;
    this.#onProgress = onProgress;
    dropped.register(this, remote);
  }

  get progress(): Progress {
    return this.#progress;
  }

  /** Its last step has been taken. */
  get done(): boolean {
    return this.#result !== undefined;
  }

  /** Trains until it is done or paused. */
  run(): Promise<Progress> {
    this.#wanted = true;
    return (this.#running ??= this.#run());
  }

  /** Resolves once no step is under way. */
  async pause(): Promise<Progress> {
    this.#wanted = false;
    return this.#running ?? this.#progress;
  }

  /** Pauses, then takes this many optimiser steps. */
  async step(count = 1): Promise<Progress> {
    if (!Number.isInteger(count) || count < 1) {
      throw new DriftlineError(
        "bad_option",
        `count is ${count}, but must be a whole number over 0`,
      );
    }
    await this.pause();
    while (count > 0 && !this.done) count -= await this.#advance(count);
    return this.#progress;
  }

  /** The best model so far. Asking for it does not change the rest of the training. */
  model(): Promise<Model> {
    return this.#fetch("model");
  }

  /** The weights as they are now, with uncalibrated bands: cheap enough to draw while training. */
  preview(): Promise<Model> {
    return this.#fetch("preview");
  }

  /** Why training stopped, and how the best model does on the held-out data. */
  async summary(): Promise<Summary> {
    return this.#result ? (await this.#result).summary : this.#remote.call("summary");
  }

  /** Ends the worker at once. To keep an unfinished model, ask for it first. */
  stop(): void {
    this.#remote.close();
  }

  async #fetch(job: "model" | "preview"): Promise<Model> {
    return this.#result ? (await this.#result).model : new Model(await this.#remote.call(job));
  }

  async #run(): Promise<Progress> {
    const active = () => this.#wanted && !this.done;
    const lane = async () => {
      while (active()) await this.#advance(Infinity);
    };
    try {
      // With two requests under way, the worker does not wait for a busy calling thread.
      do await Promise.all([lane(), lane()]);
      while (active());
      return this.#progress;
    } finally {
      this.#running = undefined;
    }
  }

  async #advance(limit: number): Promise<number> {
    try {
      const { taken, done, progress } = await this.#remote.call("advance", limit);
      this.#progress = progress;
      if (done) this.#result ??= this.#finish();
      if (taken > 0) this.#onProgress?.(progress);
      await this.#result;
      return taken;
    } catch (error) {
      this.#remote.close(error);
      this.#result?.catch(() => {}); // the caller gets the same error
      throw error;
    }
  }

  async #finish() {
    const remote = this.#remote;
    const [bytes, summary] = await Promise.all([remote.call("model"), remote.call("summary")]);
    remote.close();
    return { model: new Model(bytes, summary), summary };
  }
}

/** Reads the data in a new worker, and returns a training that has not yet taken a step. */
export async function train(data: Data, options?: TrainOptions): Promise<Training> {
  const { onProgress, signal, ...settings } = options ?? {};
  const wire = await toWire(data, options);
  return Remote.open({ signal, threads: settings.threads }, async (remote) => {
    const start = await remote.call("start", wire, toJson(settings));
    return new Training(remote, start, onProgress);
  });
}

/** Trains to the end, in a worker. */
export async function fit(data: Data, options?: TrainOptions): Promise<Model> {
  const training = await train(data, options);
  await training.run();
  return training.model();
}

/** Runs one job of scoring in a worker of its own. */
function scoreIn(
  options: Pick<TrainOptions, "signal" | "threads">,
  job: (remote: Remote) => Promise<WireEvaluation>,
): Promise<Evaluation> {
  return Remote.open(options, async (remote) => {
    const evaluation = await job(remote);
    remote.close();
    return toEvaluation(evaluation);
  });
}

/** The report of `evaluate`, from models that never saw what they forecast. It trains in a worker. */
export async function crossValidate(
  data: Data,
  options?: CrossValidateOptions & Omit<TrainOptions, "onProgress">,
): Promise<Evaluation> {
  const { signal, folds, until, rows, ...settings } = options ?? {};
  const wire = await toWire(data, options);
  return scoreIn({ signal, threads: settings.threads }, (remote) =>
    remote.call("crossValidate", wire, toJson(settings), toJson({ folds, until, rows })),
  );
}

/** Snapshots only: leaves out each inner time in turn, trains on the rest and scores that time. */
export async function leaveOneTimeOut(
  data: Data,
  options?: Omit<TrainOptions, "onProgress">,
): Promise<Evaluation> {
  const { signal, ...settings } = options ?? {};
  const wire = await toWire(data, options);
  return scoreIn({ signal, threads: settings.threads }, (remote) =>
    remote.call("leaveOneTimeOut", wire, toJson(settings)),
  );
}
