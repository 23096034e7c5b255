import { find } from "./dom";

/** A time that can be typed in the table's form, or chosen on a slider from some likely ones. */
export class TimeField {
  readonly #text: HTMLInputElement;
  readonly #slider: HTMLInputElement;
  #stops: string[] = [];

  constructor(host: HTMLElement, onChange: () => void) {
    this.#text = find(host, "input:not([type])");
    this.#slider = find(host, "input[type=range]");
    this.#text.addEventListener("change", onChange);
    this.#slider.addEventListener("input", () => {
      this.#text.value = this.#stops[this.#slider.valueAsNumber];
      onChange();
    });
  }

  get value(): string | undefined {
    return this.#text.value.trim() || undefined;
  }

  clear(): void {
    this.#text.value = "";
  }

  /** An empty field stands for `usual`. */
  offer(stops: string[], usual = ""): void {
    this.#stops = stops;
    if (usual) this.#text.placeholder = usual;
    const text = this.value ?? usual;
    this.#slider.max = String(stops.length - 1);
    this.#slider.ariaValueText = text || this.#text.placeholder;
    if (stops.includes(text)) this.#slider.valueAsNumber = stops.indexOf(text);
  }
}
