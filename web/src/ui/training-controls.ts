import { train, type Data, type Model, type Options, type Training } from "driftline";

import { counted, duration, whole } from "../basics/format";
import { Pace } from "../basics/pacing";

import type { View } from "./view";

/** The models of one moment of training, one for each method. */
interface Moment {
  /** These models have the weights as they are now. */
  models: Model[];
  /** The best so far, with calibrated bands, which is slower to make. */
  best: () => Promise<Model[]>;
  step: number;
  state: State;
  /** Ends when the training is reset, and what was computed from it no longer counts. */
  signal: AbortSignal;
}

/** A task says what a view trains, and what it does with the models. */
export interface TrainingTask {
  prepare(): Promise<{ data: Data; methods: Options[] }>;
  /** Quick, and called several times a second. */
  draw?(moment: Moment): Promise<void>;
  /** Slower, and called as often as a small share of one core allows. */
  score(moment: Moment): Promise<void>;
  clear(): void;
}

type State = "idle" | "preparing" | "running" | "paused" | "finishing" | "done";

const BUTTON: Record<State, string> = {
  idle: "Train",
  preparing: "Pause",
  running: "Pause",
  paused: "Resume",
  finishing: "Pause",
  done: "Train again",
};

/** Train, pause, step and reset, with progress and the time left. */
export class TrainingControls {
  readonly #drawing = new Pace(0.5, 120);
  readonly #scoring = new Pace(0.25, 400);
  #life = new AbortController();
  #starting?: Promise<Training[]>;
  #runs: Training[] = [];
  #driving?: Promise<void>;
  #state: State = "idle";
  #wanted = false;
  #seconds = 0;
  /** Recent (seconds, share done), from which the time left is guessed. */
  #recent: [number, number][] = [];
  #tickedAt = 0;

  constructor(
    private readonly view: View,
    private readonly task: TrainingTask,
  ) {
    view
      .part("train")
      .addEventListener("click", () => (this.#wanted ? void this.pause() : this.#play()));
    view.part("step").addEventListener("click", () => this.#step());
    view.part("reset").addEventListener("click", () => this.reset());
    this.#show("idle");
  }

  get running(): boolean {
    return this.#state === "running";
  }

  /** Resolves once the task has been handed the last models. */
  async pause(): Promise<void> {
    this.#wanted = false;
    // A failure reaches the page through run().
    for (const run of this.#runs) run.pause().catch(() => {});
    await this.#driving;
  }

  reset(): void {
    this.#life.abort();
    this.#life = new AbortController();
    this.#starting = this.#driving = undefined;
    this.#runs = [];
    this.#wanted = false;
    this.#seconds = 0;
    this.view.report();
    this.task.clear();
    this.#show("idle");
  }

  #play(): void {
    if (this.#state === "done") this.reset();
    this.#wanted = true;
    this.#drive((run) => (this.#wanted ? run.run() : run.pause()));
  }

  #step(): void {
    this.#wanted = false;
    this.#drive((run) => run.step());
  }

  #drive(act: (run: Training) => Promise<unknown>): void {
    const { signal } = this.#life;
    const body = async () => {
      this.view.report();
      const runs = await (this.#starting ??= this.#start(signal));
      signal.throwIfAborted();
      this.#runs = runs;
      this.#tickedAt = performance.now();
      this.#recent = [];
      if (this.#wanted) this.#show("running");
      await Promise.all(runs.map(act));
      signal.throwIfAborted();
      const done = runs.every((run) => run.done);
      if (this.#wanted && !done) return; // it has been resumed meanwhile
      this.#show(done ? "finishing" : "paused");
      await this.#drawing.insist(() => this.#hand("draw", signal));
      await this.#scoring.insist(() => this.#hand("score", signal));
      if (!done || signal.aborted) return;
      this.#wanted = false;
      this.#show("done");
    };
    this.#driving = body().catch((error) => this.#fail(error, signal));
  }

  async #start(signal: AbortSignal): Promise<Training[]> {
    this.#show("preparing");
    const { data, methods } = await this.task.prepare();
    const onProgress = () => this.#tick(signal);
    return Promise.all(methods.map((options) => train(data, { ...options, signal, onProgress })));
  }

  #fail(error: unknown, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.reset();
    this.view.report(error);
  }

  #tick(signal: AbortSignal): void {
    const now = performance.now();
    this.#seconds += (now - this.#tickedAt) / 1000;
    this.#tickedAt = now;
    if (this.#state !== "running" || this.#runs.every((run) => run.done)) return;
    this.#recent = [...this.#recent.slice(-60), [this.#seconds, this.#share]];
    this.#show("running");
    const fail = (error: unknown) => this.#fail(error, signal);
    this.#drawing.offer(() => this.#hand("draw", signal)).catch(fail);
    this.#scoring.offer(() => this.#hand("score", signal)).catch(fail);
  }

  async #hand(to: "draw" | "score", signal: AbortSignal): Promise<void> {
    if (!this.task[to]) return;
    const [state, { step }] = [this.#state, this.#slowest];
    const runs = this.#runs;
    const models = await Promise.all(runs.map((run) => run.preview()));
    const best = () => Promise.all(runs.map((run) => run.model()));
    if (!signal.aborted) await this.task[to]({ models, best, step, state, signal });
  }

  get #slowest(): { step: number; steps: number } {
    const going = this.#runs.filter((run) => !run.done);
    const all = (going.length > 0 ? going : this.#runs).map((run) => run.progress);
    return all.sort((a, b) => a.step - b.step)[0] ?? { step: 0, steps: 1 };
  }

  get #share(): number {
    return this.#slowest.step / this.#slowest.steps;
  }

  #timeLeft(): string {
    const [seconds, share] = this.#recent[0] ?? [this.#seconds, 0];
    const rate = (this.#share - share) / (this.#seconds - seconds);
    const known = this.#seconds - seconds > 0.5 && rate > 0;
    return known ? ` · about ${duration((1 - this.#share) / rate)} left` : "";
  }

  #show(state: State): void {
    const { step, steps } = this.#slowest;
    const place = `${whole(step)} of ${whole(steps)}`;
    const status = {
      idle: "Ready to train",
      preparing: "Preparing the data…",
      running: `Step ${place}${this.#timeLeft()}`,
      paused: `Paused at step ${place}`,
      finishing: "Scoring…",
      done: `Trained: ${counted(step, "step")} in ${duration(this.#seconds)}`,
    }[state];
    const { view } = this;
    const ended = state === "finishing" || state === "done";
    view.part("status").textContent = status;
    view.part<HTMLProgressElement>("progress").value = ended ? 1 : this.#share;
    if (state === view.part("training-controls").dataset.state) return;
    view.part("training-controls").dataset.state = this.#state = state;
    view.part("announcement").textContent = status;
    view.part("train").textContent = BUTTON[state];
    view.part<HTMLButtonElement>("step").disabled = ended;
    view.part<HTMLButtonElement>("reset").disabled = state === "idle";
  }
}
