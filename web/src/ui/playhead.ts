import { find } from "./dom";
import type { View } from "./view";

/** The pause at the end of a sweep, as a share of the sweep. */
const REST = 0.2;

/** With this few cores, a smooth sweep would take a third of a training's time. */
const FEW_CORES = 2;
const FRUGAL_FRAME_MS = 60;

/**
 * A slider that sweeps by itself until someone takes hold of it. It starts still for those who
 * ask for reduced motion, and when the URL gives its place.
 */
export class Playhead {
  /** Called whenever it moves. */
  onMove: () => void = () => {};

  readonly #slider: HTMLInputElement;
  readonly #button: HTMLButtonElement;
  #position = 0;
  #frame = 0;

  constructor(
    private readonly view: View,
    private readonly last: number,
    private readonly sweepMs: number,
  ) {
    this.#slider = find(view.part("playhead"), "input");
    this.#slider.max = view.input("place").max = String(last);
    this.#button = find(view.part("playhead"), "button");
    this.#button.addEventListener("click", () => (this.#frame ? this.hold() : this.#play()));
    this.#slider.addEventListener("pointerdown", () => this.#stop());
    this.#slider.addEventListener("keydown", ({ key }) => key !== "Tab" && this.#stop());
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    this.#slider.addEventListener("change", () => this.hold());
  }

  /** The position runs from 0 to `last`, and lies between its steps while it sweeps. */
  get position(): number {
    return Math.min(this.#position, this.last);
  }

  /** Follows the view's setting `at`. */
  restore(): void {
    const place = this.view.number("at");
    if (place !== undefined) return this.seek(place);
    if (this.#frame) return;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.seek(Math.round(this.last * 0.4));
    } else this.#play();
  }

  seek(position: number): void {
    this.#stop();
    this.#move(position);
  }

  /** Stops where it is, and puts that place in the URL. */
  hold(): void {
    this.seek(Math.round(this.position));
    this.#keep(String(this.position));
  }

  /** Says where it stands, to the eye and to a screen reader. */
  label(text: string): void {
    const output = find(this.view.part("playhead"), ".reading");
    if (output.textContent !== text) output.textContent = this.#slider.ariaValueText = text;
  }

  // The sweep is not a setting, so it stays out of the URL until it is held.
  #keep(place: string): void {
    this.view.input("place").value = place;
    this.view.commit();
  }

  #move(position: number): void {
    this.#position = position;
    this.#slider.value = String(Math.round(this.position));
    this.onMove();
  }

  #play(): void {
    let before = performance.now();
    const tick = (now: number) => {
      this.#frame = requestAnimationFrame(tick);
      if (now - before < this.#leastFrameMs()) return;
      const moved = (this.last * Math.min(now - before, 100)) / this.sweepMs;
      before = now;
      if (this.view.root.isConnected)
        this.#move((this.#position + moved) % (this.last * (1 + REST)));
    };
    this.#frame = requestAnimationFrame(tick);
    this.#button.ariaPressed = "true";
    if (this.view.text("at") !== "") this.#keep("");
  }

  #leastFrameMs(): number {
    const training = this.view.part("training-controls").dataset.state === "running";
    return training && navigator.hardwareConcurrency <= FEW_CORES ? FRUGAL_FRAME_MS : 0;
  }

  #stop(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#button.ariaPressed = "false";
  }
}
