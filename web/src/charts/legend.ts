import { make } from "../ui/dom";
import type { Colour } from "../ui/theme";

type Mark =
  "line" | "slim" | "thin" | "dashed" | "dots" | "rings" | "area" | "bars" | "arrow" | "event";

/** Marks differ in shape as well as in colour. */
export interface Key {
  label: string;
  colour: Colour;
  mark: Mark;
}

export function swatch({ colour, mark }: Key): HTMLElement {
  const element = make("i", { className: mark });
  element.style.color = `var(--${colour})`;
  return element;
}

export function fillLegend(list: HTMLElement, keys: readonly Key[]): void {
  list.replaceChildren(...keys.map((key) => make("li", {}, swatch(key), key.label)));
}
