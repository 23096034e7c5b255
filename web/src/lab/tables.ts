// The visitor's own table. It stays in the worker, and the page is given only what it draws.
import { formatTime, inspect, load, read, tidy } from "driftline";
import type { Reading, Table, TableOptions } from "driftline";
import type { Range } from "../charts/lines";
import { extent, spaced } from "../charts/ranges";
import { messageOf } from "../ui/dom";
import { spellRange } from "./times";

const SAMPLE_ROWS = 3;
const SHOWN_ROWS = 300;
const SHOWN_POINTS = 1500;
const CURVE_POINTS = 240;

export interface Description {
  columns: { name: string; sample: string[] }[];
  /** Missing, with `problem` saying why, if the table could not be arranged. */
  reading?: Reading;
  problem?: string;
  /** Why the model cannot be used on this table. */
  misfit?: string;
}

interface Opened {
  table: Table;
  options: TableOptions;
  reading: Reading;
  rows: Table;
  /** Group g, a path or a snapshot, is the rows from starts[g] up to starts[g + 1]. */
  starts: number[];
  ids: string[];
  /** The id of each row of `table`. */
  owners: string[];
}

let opened: Opened | undefined;

function current(): Opened {
  if (!opened) throw new Error("No table is open.");
  return opened;
}

const timeColumn = ({ reading }: Opened) => (reading.id ? 1 : 0);

function keep(table: Table, options: TableOptions, rows: Table, reading: Reading): Reading {
  const keys = reading.id ? rows.text(0) : reading.kind === "snapshots" ? rows.numbers(0) : [];
  const starts = [0];
  for (let row = 1; row < keys.length; row++) if (keys[row] !== keys[row - 1]) starts.push(row);
  const ids = reading.id ? starts.map((row) => String(keys[row])) : [];
  const owners = reading.id ? table.text(reading.id) : [];
  opened = { table, options, reading, rows, starts: [...starts, rows.length], ids, owners };
  return { ...reading, groups: starts.length };
}

/** Reads a table as a training would or, failing that, as the model does. */
export async function open(
  file: Blob,
  options: TableOptions,
  model?: Uint8Array,
): Promise<Description> {
  opened = undefined;
  const description: Description = { columns: [] };
  let table: Table | undefined;
  try {
    table = await read(file, options);
    const head = table.filter((row) => row < SAMPLE_ROWS);
    description.columns = table.names.map((name, i) => ({ name, sample: head.text(i) }));
    const reading = await inspect(table, options);
    description.reading = keep(table, options, await tidy(table, options), reading);
  } catch (error) {
    description.problem = messageOf(error);
  }
  if (!table || !model) return description;
  try {
    const loaded = await load(model);
    const rows = await loaded.tidy(table, options);
    const { reading } = await loaded.info();
    const id = rows.names[0] === "time" ? "" : rows.names[0];
    const own = description.reading ?? reading;
    if (
      own.kind !== reading.kind ||
      !reading.coordinates.every((c) => own.coordinates.includes(c))
    ) {
      throw new Error(`it forecasts ${reading.kind} of ${reading.coordinates.join(", ")}`);
    }
    description.reading ??= keep(table, options, rows, {
      ...reading,
      id,
      values: 0,
      notes: [...rows.notes],
    });
    delete description.problem;
  } catch (error) {
    description.misfit = messageOf(error);
  }
  return description;
}

function group(index: number, column: number): Float64Array {
  const { rows, starts } = current();
  return rows.numbers(column).subarray(starts[index], starts[index + 1]);
}

export interface PathRequest {
  index: number;
  coordinate: string;
  /** The share of the shown rows that the forecast is given. */
  known: number;
  /** How far past the last row to forecast, as a share of the trained horizon. */
  ahead: number;
}

/** The latest rows of one path, and its forecast. */
export async function path({ index, coordinate, known, ahead }: PathRequest, bytes?: Uint8Array) {
  const data = current();
  const { table, options, reading, ids, owners } = data;
  const first = timeColumn(data);
  const x = group(index, first).slice(-SHOWN_ROWS);
  const y = group(index, first + 1 + reading.coordinates.indexOf(coordinate)).slice(-SHOWN_ROWS);
  const [start, last] = [x[0], x.at(-1)!];
  const until = x[Math.round(known * (x.length - 1))];
  const model = bytes && (await load(bytes));
  const info = await model?.info();
  const reach = info ? ahead * info.horizon : 0;
  const span: Range = [start, last + reach];
  const times = spaced(span, CURVE_POINTS);
  const shown = {
    name: ids[index] ?? "",
    x,
    y,
    until,
    untilText: await formatTime(until, reading),
    range: extent([span], 0.015),
    suggestion: await spellRange(reading, span, 50, x),
  };
  if (!model || !info?.reading.coordinates.includes(coordinate))
    return { ...shown, forecast: undefined, notes: [] };
  const subject = reading.id ? table.filter((row) => owners[row] === ids[index]) : table;
  const result = await model.forecast(subject, { ...options, times, until });
  const curves = ["", "_lower", "_upper"].map((end) => result.numbers(coordinate + end));
  return { ...shown, forecast: { times, curves }, notes: result.notes };
}

export interface SnapshotRequest {
  /** One past the last snapshot is the future. */
  index: number;
  coordinates: string[];
  /** As a share of the snapshots' whole span. */
  ahead: number;
}

/** One snapshot, and its forecast from the one before. */
export async function snapshot({ index, coordinates, ahead }: SnapshotRequest, bytes?: Uint8Array) {
  const { rows, reading, starts } = current();
  const count = starts.length - 1;
  const timeOf = (at: number) => group(at, 0)[0];
  const [first, last] = [timeOf(0), timeOf(count - 1)];
  const model = bytes && (await load(bytes));
  const end = last + ahead * ((await model?.info())?.horizon ?? last - first);
  const time = index < count ? timeOf(index) : end;
  const columnOf = (name: string) => 1 + reading.coordinates.indexOf(name);
  // Evenly spread, since a table's own order may be far from random.
  const some = (at: number, name: string) => {
    const all = group(at, columnOf(name));
    const length = Math.min(all.length, SHOWN_POINTS);
    return Float64Array.from({ length }, (_, i) => all[Math.floor((i * all.length) / length)]);
  };
  const shown = {
    timeText: await formatTime(
      index < count ? time : Number(time.toPrecision(reading.dates ? 15 : 6)),
      reading,
    ),
    suggestion: await spellRange(
      reading,
      [first, end],
      10,
      starts.slice(0, -1).map((_, at) => timeOf(at)),
    ),
    ranges: coordinates.map((name) => extent([rows.numbers(columnOf(name))], 0.08)),
    observed: index < count ? coordinates.map((name) => some(index, name)) : undefined,
  };
  if (!model || index === 0) return { ...shown, forecast: undefined, notes: [] };
  const { time: timeName, coordinates: learned } = (await model.info()).reading;
  if (coordinates.some((name) => !learned.includes(name)))
    return { ...shown, forecast: undefined, notes: [] };
  const columns = learned.map((name) => [name, some(index - 1, name)] as const);
  const clock = timeName.replace(",", " "); // a date and a time are now one column
  const from = timeOf(index - 1);
  const stamp = reading.dates ? new Date(1000 * from) : await formatTime(from, reading);
  const before = {
    ...Object.fromEntries(columns),
    [clock]: Array.from(columns[0][1], () => stamp),
  };
  const result = await model.forecast(before, { times: [time], time: clock });
  return {
    ...shown,
    forecast: coordinates.map((name) => result.numbers(name)),
    notes: result.notes,
  };
}

export async function forecastFile(
  model: Uint8Array,
  times: string,
  until?: string,
): Promise<Blob> {
  const { table, options } = current();
  const forecast = await (await load(model)).forecast(table, { ...options, times, until });
  return new Blob([await forecast.toCsv()], { type: "text/csv" });
}

export async function evaluate(model: Uint8Array) {
  const { table, options } = current();
  return (await load(model)).evaluate(table, options);
}
