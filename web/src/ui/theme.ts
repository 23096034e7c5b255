// Light or dark, and the stylesheet's colours for those who draw on canvases.
import { make } from "./dom";

export type Colour = "ink" | "muted" | "grid" | "card" | "forecast" | "rival" | "band" | "range";

const resolved = new Map<Colour, string>();
const changes = new EventTarget();

export function colour(name: Colour): string {
  if (!resolved.has(name)) {
    // A variable's own value would still hold both sides of light-dark().
    const probe = document.body.appendChild(make("i"));
    probe.style.color = `var(--${name})`;
    resolved.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return resolved.get(name)!;
}

export const FONT = "12px Inter, system-ui, sans-serif";

/** Calls the listener on each change, until the signal ends. */
export function onThemeChange(listener: () => void, signal?: AbortSignal): void {
  changes.addEventListener("change", listener, { signal });
}

export function watchTheme(button: HTMLElement): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (dark: boolean) => {
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
    button.ariaPressed = String(dark);
    resolved.clear();
    changes.dispatchEvent(new Event("change"));
  };
  system.addEventListener("change", () => apply(system.matches));
  button.addEventListener("click", () => apply(button.ariaPressed !== "true"));
  apply(system.matches);
}
