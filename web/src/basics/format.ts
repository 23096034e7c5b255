import { forPage } from "./spelling";

/** Writes a number to three significant digits. */
export function brief(value: number | null | undefined): string {
  if (typeof value !== "number" || !isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e6)) return value.toExponential(2);
  return size >= 1000 ? whole(value) : value.toPrecision(3);
}

/** Writes numbers that are to be compared in one notation. */
export function alike(values: (number | undefined)[]): string[] {
  const texts = values.map(brief);
  if (!texts.some((text) => text.includes("e"))) return texts;
  return values.map((value, i) => (texts[i] === "–" ? "–" : value!.toExponential(2)));
}

/** Writes a value of the data to five significant digits, without trailing zeros. */
export const precise = (value: number) =>
  isFinite(value)
    ? tick(Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(5)))
    : "–";

export const percent = (share: number) => `${Math.round(100 * share)}%`;

export const whole = (value: number) => Math.round(value).toLocaleString("en");

export const counted = (count: number, noun: string) =>
  `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** The label of a tick on an axis. */
export function tick(value: number | null): string {
  if (value === null) return "";
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(12));
  return size !== 0 && (size < 1e-3 || size >= 1e7) ? rounded.toExponential() : String(rounded);
}

/** Seconds since midnight, as 18:30 or 26:10:05. */
export function clockTime(seconds: number): string {
  if (seconds < 0) return "";
  const rest = new Date(Math.round(1000 * seconds)).toISOString().slice(13, -1);
  return Math.floor(seconds / 3600) + rest.replace(/(:00)?\.000$/, "");
}

export const messageOf = (error: unknown) =>
  forPage(error instanceof Error ? error.message : String(error));
