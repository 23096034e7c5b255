import { toWire, type Data } from "./data.js";
import type { TableOptions } from "./options.js";
import type { Reading } from "./reports.js";
import { engine } from "./runtime.js";
import { parseReport } from "./spelling.js";
import { Table } from "./table.js";
import { toJson } from "./wire.js";

/** Splits data into its columns, to look at them or to use a large file many times. */
export async function read(data: Data, options?: TableOptions): Promise<Table> {
  const [wire, core] = await Promise.all([toWire(data, options), engine()]);
  return new Table(core.call("read", wire, toJson(options)));
}

/** Reports how `fit` would read the data. */
export async function inspect(data: Data, options?: TableOptions): Promise<Reading> {
  const [wire, core] = await Promise.all([toWire(data, options), engine()]);
  return parseReport<Reading>(core.call("inspect", wire, toJson(options)));
}

/**
 * The rows as a model sees them, sorted and in the wide layout: the id if there is one, `time` as
 * numbers (dates are seconds since 1970), then the coordinates, covariates and events.
 */
export async function tidy(data: Data, options?: TableOptions): Promise<Table> {
  const [wire, core] = await Promise.all([toWire(data, options), engine()]);
  return new Table(core.call("tidy", wire, toJson(options)));
}

/** A time that a report gives as a number, in the form that the table has. */
export async function formatTime(time: number, reading: Reading): Promise<string> {
  return (await engine()).call("formatTime", time, reading.timePattern, reading.timeOffset);
}
