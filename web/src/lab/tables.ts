// The visitor's own table. It stays in the worker, and the page is given only what it draws.
import { inspect, load, read, tidy, type Reading, type Table, type TableOptions } from "driftline";
import { messageOf } from "../basics/format";

const SAMPLE_ROWS = 3;

export interface Description {
  columns: { name: string; sample: string[] }[];
  /** Missing, with `problem` saying why, if the table could not be arranged. */
  reading?: Reading;
  problem?: string;
  /** This says why the model cannot be used on this table. */
  misfit?: string;
}

export interface Opened {
  table: Table;
  options: TableOptions;
  reading: Reading;
  rows: Table;
  /** Group g, a path or a snapshot, is the rows from starts[g] up to starts[g + 1]. */
  starts: number[];
  ids: string[];
  /** The id of each row of `table`. */
  owners: string[];
  lastTime: number;
}

let opened: Opened | undefined;

export function current(): Opened {
  if (!opened) throw new Error("No table is open.");
  return opened;
}

function hold(table: Table, options: TableOptions, rows: Table, reading: Reading): Reading {
  const keys = reading.id ? rows.text(0) : reading.kind === "snapshots" ? rows.numbers(0) : [];
  const starts = [0];
  for (let row = 1; row < keys.length; row++) if (keys[row] !== keys[row - 1]) starts.push(row);
  const ids = reading.id ? starts.map((row) => String(keys[row])) : [];
  const owners = reading.id ? table.text(reading.id) : [];
  const lastTime = rows.numbers(reading.id ? 1 : 0).reduce((a, b) => Math.max(a, b), -Infinity);
  opened = {
    table,
    options,
    reading,
    rows,
    starts: [...starts, rows.length],
    ids,
    owners,
    lastTime,
  };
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
    description.reading = hold(table, options, await tidy(table, options), reading);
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
    description.reading ??= hold(table, options, rows, {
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
