import { formatTime, type Reading } from "driftline";
import { roundStep, type Range } from "../basics/ranges";

const DAY = 86400;

/** Steps that people use with clocks and calendars: a unit, its seconds, and how many of it. */
const UNITS: [string, number, number[]][] = [
  ["s", 1, [1, 2, 5, 10, 15, 30]],
  ["min", 60, [1, 2, 5, 10, 15, 30]],
  ["h", 3600, [1, 2, 3, 6, 12]],
  ["d", DAY, [1, 2, 7, 14]],
  ["mo", 30.5 * DAY, [1, 3, 6]],
  ["y", 365.25 * DAY, [1, 2, 5, 10, 100]],
];

/** A round step of about `size` or more, and its spelling. */
function stepFor(size: number, { inSeconds }: Reading): [number, string] {
  if (inSeconds && size >= 1) {
    for (const [unit, seconds, counts] of UNITS) {
      const count = counts.find((count) => count * seconds >= 0.95 * size);
      if (count) return [count * seconds, `${count}${unit}`];
    }
  }
  const step = roundStep(0.95 * size);
  return [step, `${step}${inSeconds ? "s" : ""}`];
}

/** START:STOP:STEP over a range, in up to about `steps` steps and no finer than `observed`. */
export async function spellRange(
  reading: Reading,
  [from, to]: Range,
  steps: number,
  observed: ArrayLike<number>,
): Promise<string> {
  const gaps = Array.from(observed, (time, i) => time - observed[i - 1]).slice(1);
  const finest = gaps.length > 0 ? Math.min(...gaps) : 0;
  const [step, spelling] = stepFor(Math.max((to - from) / steps, finest) || 1, reading);
  let stop = Number((from + Math.ceil((to - from) / step) * step).toPrecision(15));
  // Months differ in length, so the last step lands within a few days of that: end on a whole day.
  if (reading.inSeconds && step > 14 * DAY) stop = from + DAY * Math.ceil((stop - from) / DAY + 2);
  return `${await formatTime(from, reading)}:${await formatTime(stop, reading)}:${spelling}`;
}
