// Light or dark, and the stylesheet's colours for those who draw on canvases.
import { make } from "./dom";

export type Colour =
  | "ink"
  | "muted"
  | "control"
  | "grid"
  | "card"
  | "forecast"
  | "rival"
  | "band"
  | "range"
  | "future"
  | `level${number}`;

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

/** The visitor's choice, where the browser lets the page keep one. */
function keptTheme(choice?: string): string | undefined {
  try {
    if (choice) localStorage.setItem("driftline-theme", choice);
    return localStorage.getItem("driftline-theme") ?? undefined;
  } catch {
    return choice;
  }
}

export function watchTheme(button: HTMLElement): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (theme = keptTheme() ?? (system.matches ? "dark" : "light")) => {
    document.documentElement.dataset.theme = theme;
    button.ariaPressed = String(theme === "dark");
    resolved.clear();
    changes.dispatchEvent(new Event("change"));
  };
  system.addEventListener("change", () => apply());
  button.addEventListener("click", () =>
    apply(keptTheme(button.ariaPressed === "true" ? "light" : "dark")),
  );
  apply();
}
