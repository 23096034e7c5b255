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
  /** Asked before a training starts. */
  mayStart?(): boolean;
  /** Told of each change of state. */
  onState?(state: State): void;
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

/** Methods that are compared take their steps in rounds of about this length. */
const ROUND_MS = 150;
const LOOKS_A_DOUBLING = 15;
const LONGEST_GAP_MS = 2000;

/** Train, pause, step and reset, with progress and the time left. */
export class TrainingControls {
  readonly #drawing = new Pace(0.2, 120);
  readonly #scoring = new Pace(0.1, 400);
  #life = new AbortController();
  #runs: Training[] = [];
  #driving?: Promise<void>;
  #state: State = "idle";
  #goal: "run" | "step" | "pause" = "pause";
  #resting?: string;
  #seconds = 0;
  /** Recent (seconds, share done), from which the time left is guessed. */
  #recent: [number, number][] = [];
  #tickedAt = 0;

  constructor(
    private readonly view: View,
    private readonly task: TrainingTask,
  ) {
    view.part("train").addEventListener("click", () => {
      if (BUTTON[this.#state] === "Pause") void this.pause();
      else this.#aim("run");
    });
    view.part("step").addEventListener("click", () => this.#aim("step"));
    view.part("reset").addEventListener("click", () => this.reset());
    this.#show("idle");
  }

  get state(): State {
    return this.#state;
  }

  /** Says, while there is no training, that a model is at hand all the same. */
  rest(status?: string): void {
    this.#resting = status;
    if (this.#state === "idle") this.#show("idle");
  }

  /** Resolves once the task has been handed the last models. */
  async pause(): Promise<void> {
    this.#goal = "pause";
    // A round ends by itself, and a failure reaches the page through run().
    if (this.#runs.length === 1) this.#runs[0].pause().catch(() => {});
    await this.#driving;
  }

  reset(): void {
    this.#life.abort();
    this.#life = new AbortController();
    this.#driving = undefined;
    this.#runs = [];
    this.#goal = "pause";
    this.#seconds = 0;
    this.view.report();
    this.task.clear();
    this.#show("idle");
  }

  #aim(goal: "run" | "step"): void {
    const isNew = this.#state === "idle" || this.#state === "done";
    if (isNew && this.task.mayStart?.() === false) return;
    if (this.#state === "done") this.reset();
    if (goal === "step") void this.pause();
    this.#goal = goal;
    if (goal === "run" && this.#state === "paused") this.#show("running");
    const { signal } = this.#life;
    this.#driving ??= this.#drive(signal).catch((error) => this.#fail(error, signal));
  }

  /** Follows the goal, which may change at any time, until it is to pause or the training ends. */
  async #drive(signal: AbortSignal): Promise<void> {
    this.view.report();
    const runs = this.#runs.length > 0 ? this.#runs : await this.#start(signal);
    signal.throwIfAborted();
    this.#runs = runs;
    const done = () => runs.every((run) => run.done);
    const going = () => this.#goal !== "pause" && !done();
    do {
      this.#tickedAt = performance.now();
      this.#recent = [];
      while (going()) {
        await this.#advance(runs, signal);
        signal.throwIfAborted();
      }
      this.#show(done() ? "finishing" : "paused");
      await this.#drawing.insist(() => this.#hand("draw", signal));
      await this.#scoring.insist(() => this.#hand("score", signal));
      signal.throwIfAborted();
    } while (going());
    this.#driving = undefined;
    this.#show(done() ? "done" : "paused");
  }

  async #advance(runs: Training[], signal: AbortSignal): Promise<unknown> {
    if (this.#goal === "step") {
      this.#goal = "pause";
      return Promise.all(runs.map((run) => run.step()));
    }
    this.#show("running");
    if (runs.length === 1) return runs[0].run();
    // Rounds keep the methods at the same step whenever they are drawn, scored or paused.
    for (let count = 1; this.#goal === "run" && !runs.every((run) => run.done);) {
      const start = performance.now();
      await Promise.all(runs.map((run) => run.step(count)));
      signal.throwIfAborted();
      count = Math.ceil(Math.min(2, ROUND_MS / (performance.now() - start)) * count);
      this.#tick(signal);
    }
  }

  async #start(signal: AbortSignal): Promise<Training[]> {
    this.#show("preparing");
    const { data, methods } = await this.task.prepare();
    const onProgress = methods.length === 1 ? () => this.#tick(signal) : undefined;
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
    // Both take their time from the training's cores, and a model changes ever more slowly.
    const gapMs = Math.min(LONGEST_GAP_MS, (1000 * this.#seconds) / LOOKS_A_DOUBLING);
    this.#drawing.offer(() => this.#hand("draw", signal), gapMs).catch(fail);
    this.#scoring.offer(() => this.#hand("score", signal), gapMs).catch(fail);
  }

  async #hand(to: "draw" | "score", signal: AbortSignal): Promise<void> {
    if (!this.task[to]) return;
    const [state, { step }] = [this.#state, this.#slowest];
    const runs = this.#runs;
    // Asked for at once, before the next round's steps.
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
      idle: this.#resting ?? "Ready to train",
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
    view.part("train").textContent = BUTTON[state === "idle" && this.#resting ? "done" : state];
    if (state === view.part("training-controls").dataset.state) return;
    view.part("training-controls").dataset.state = this.#state = state;
    view.part("announcement").textContent = status;
    view.part<HTMLButtonElement>("step").disabled = ended;
    view.part<HTMLButtonElement>("reset").disabled = state === "idle";
    this.task.onState?.(state);
  }
}
