export type Range = [number, number];

/** One array for each axis. */
export type Points = Float64Array[];

/** The range of the finite values, widened on each side by a share of itself. */
export function extent(columns: Iterable<number>[], margin = 0): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const column of columns) {
    for (const value of column) {
      if (!isFinite(value)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  if (low > high) return [0, 1];
  const pad = high > low ? margin * (high - low) : Math.abs(low) / 10 || 1;
  return [low - pad, high + pad];
}

/** The least of 1, 2 and 5 times a power of ten that is not below `size`. */
export function roundStep(size: number): number {
  const power = Math.floor(Math.log10(size));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((step) => step >= size)!;
}

/** Evenly spaced, with both ends. */
export function spaced([low, high]: Range, count: number): number[] {
  return Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));
}

/** The powers of ten in a positive range, and 2 and 5 times them where it is narrow. */
export function logarithmicTicks([low, high]: Range): number[] {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.log10(high) - first + 1 }, (_, i) => first + i);
  return powers
    .flatMap((power) =>
      (high > 100 * low ? [1] : [1, 2, 5]).map((digit) => Number(`${digit}e${power}`)),
    )
    .filter((value) => value >= low && value <= high);
}

/** The whole numbers from `from` up to `to`, without it. */
export const upTo = (from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from) }, (_, i) => from + i);

/** At most `most` of the items, evenly spread, since a table's own order may be far from random. */
export function thinned<Item>(items: Item[], most: number): Item[] {
  if (items.length <= most) return items;
  return spaced([0, items.length - 1], most).map((place) => items[Math.round(place)]);
}

export const pick = (values: Float64Array, rows: number[]) =>
  Float64Array.from(rows, (row) => values[row]);
