// Results spell their times as the table does, and charts need numbers. The reader converts them.
import { formatTime, inspect, tidy, type Reading, type Table, type TableOptions } from "driftline";
import { roundStep } from "../basics/ranges";

const DAY = 86400;

/** In a pattern, this stands between the cells of a time that has several columns. */
const CELL_BREAK = "\x1f";

export function dateOrderOf({ timePattern }: Reading): TableOptions["dateOrder"] {
  return /^%-?d/.test(timePattern)
    ? "day-first"
    : /^%-?m/.test(timePattern)
      ? "month-first"
      : undefined;
}

/** The names of the columns that hold the time. */
export const timeNames = ({ time, timePattern }: Reading) =>
  timePattern.includes(CELL_BREAK) ? time.split(",") : [time];

/** Splits a time, as `formatTime` writes it, into a cell for each of those columns. */
export function timeCells(text: string, reading: Reading): string[] {
  const words = text.split(" ");
  const rest = words.splice(words.length - timeNames(reading).length + 1);
  return [words.join(" "), ...rest];
}

/** The times of a table's rows as text. They stand in `count` columns from `first` on. */
export function timeTexts(table: Table, first: number, count: number): string[] {
  const columns = Array.from({ length: count }, (_, i) => table.text(first + i));
  return columns[0].map((_, row) => columns.map((cells) => cells[row]).join(" "));
}

/** Each time is given to the reader as a path of its own, so that they keep their order. */
export async function parseTimes(texts: string[], reading: Reading): Promise<Float64Array> {
  if (!reading.timePattern || texts.length === 0) return Float64Array.from(texts, Number);
  const distinct = [...new Set(texts)];
  const cells = distinct.map((text) => timeCells(text, reading));
  const clocks = timeNames(reading).map((name, i) => [name, cells.map((row) => row[i])] as const);
  const data = {
    "#path": distinct.map((_, i) => i),
    "#value": distinct.map(() => 1),
    ...Object.fromEntries(clocks),
  };
  const options = { kind: "paths", id: "#path", time: reading.time, columns: ["#value"] } as const;
  const timeFormat = reading.timePattern.replaceAll(CELL_BREAK, " ").replaceAll("%-", "%");
  const rows = await tidy(data, { ...options, timeFormat }).catch(() =>
    tidy(data, { ...options, dateOrder: dateOrderOf(reading) }),
  );
  const numbers = new Map(rows.text(0).map((path, row) => [distinct[+path], rows.numbers(1)[row]]));
  return Float64Array.from(texts, (text) => numbers.get(text) ?? NaN);
}

/** How a table spells its times. Where the table alone leaves that open, it is as the model's did. */
export async function timeFormOf(table: Table, trained: Reading, options: TableOptions) {
  const time = options.time ?? trained.time;
  try {
    const names = table.names.includes(time) ? [time] : time.split(",");
    const clocks = Object.fromEntries(names.map((name) => [name, table.text(name)] as const));
    const { timeFormat, dateOrder } = options;
    const own = await inspect(
      { ...clocks, "#value": new Float64Array(table.length) },
      { kind: "paths", time, columns: ["#value"], timeFormat, dateOrder },
    );
    return own.inSeconds === trained.inSeconds ? own : trained;
  } catch {
    return trained;
  }
}

/** The times, and round ones between them and for two more gaps after the last. */
export function finerTimes(times: number[], parts: number, { inSeconds }: Reading): number[] {
  const gap = times.length > 1 ? times.at(-1)! - times.at(-2)! : inSeconds ? DAY : 1;
  const ends = [...times, times.at(-1)! + gap, times.at(-1)! + 2 * gap];
  const all = ends.flatMap((to, i) => {
    if (i === 0) return [to];
    const from = ends[i - 1];
    const unit = inSeconds ? ([DAY, 3600, 60, 1].find((size) => to - from >= 2 * size) ?? 1e-3) : 0;
    const least = (to - from) / parts;
    const step = unit ? unit * Math.ceil(least / unit) : roundStep(0.999 * least);
    const inner = Math.ceil((to - from) / step - 1e-6) - 1;
    return [...Array.from({ length: inner }, (_, k) => from + (k + 1) * step), to];
  });
  return all.map((time) => (times.includes(time) ? time : Number(time.toPrecision(13))));
}

export const spellTimes = (times: ArrayLike<number>, reading: Reading) =>
  Promise.all(Array.from(times, (time) => formatTime(time, reading)));
