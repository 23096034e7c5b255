import { alike, whole } from "../basics/format";
import { extent, type Range } from "../basics/ranges";
import { make } from "../ui/dom";
import type { View } from "../ui/view";
import { swatch, type Key } from "./legend";
import { LineChart, type Frame } from "./lines";

/** The card in which test errors fall as training goes on: the latest figures, and their chart. */
export class ScoreCard {
  readonly #chart: LineChart;
  #keys: Key[] = [];
  #steps: number[] = [];
  #scores: number[][] = [];

  /** The axis always covers `span`. */
  constructor(
    private readonly view: View,
    private readonly frame: Pick<Frame, "yLabel" | "levels">,
    private readonly span: Range,
  ) {
    this.#chart = new LineChart(view.part("scores"));
  }

  /** Says what is scored. */
  describe(text: string): void {
    this.view.part("tested").textContent = text;
  }

  /** Says which of two methods is the better. */
  compare(): void {
    const [first, second] = this.#scores.map((all) => all.at(-1)!);
    const ratio = Math.max(first / second, second / first);
    const better = this.#keys[first < second ? 0 : 1].label;
    const times = ratio < 10 ? ratio.toFixed(2) : whole(ratio);
    this.view.part("winner").textContent =
      ratio < 1.005
        ? "The two errors are the same."
        : `${better} is better: its error is ${times} times smaller.`;
  }

  clear(keys: Key[]): void {
    this.#keys = keys;
    this.#steps = [];
    this.view.part("winner").textContent = "";
    this.#scores = keys.map(() => []);
    this.#draw();
  }

  add(step: number, scores: number[]): void {
    const at = this.#steps.length - (this.#steps.at(-1) === step ? 1 : 0);
    this.#steps[at] = step;
    scores.forEach((score, index) => (this.#scores[index][at] = score));
    this.#draw();
  }

  #draw(): void {
    const latest = this.#scores.map((all) => all.at(-1));
    const texts = alike(latest);
    const figures = this.#keys.map((key, index) => {
      const figure = make("data", { value: String(latest[index] ?? "") }, texts[index]);
      return make("li", {}, make("span", {}, swatch(key), key.label), figure);
    });
    this.view.part("figures").replaceChildren(...figures);

    const [low, high] = extent([this.span, ...this.#scores.map((all) => all.filter((y) => y > 0))]);
    const description = `${this.frame.yLabel} against training steps`;
    this.#chart.draw(
      { ...this.frame, xLabel: "Training step", description, logarithmic: true },
      this.#keys.map((key, index) => ({ ...key, x: this.#steps, y: this.#scores[index] })),
      { x: [0, Math.max(100, this.#steps.at(-1) ?? 0)], y: [low / 1.3, high * 1.3] },
    );
  }
}
