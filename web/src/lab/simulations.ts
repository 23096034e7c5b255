// Simulated data, and scores against it.
import { load, simulate, type EvaluateOptions, type SimulateOptions, type Table } from "driftline";
import type { Points } from "../basics/ranges";

let tests: { key: string; table: Table } | undefined;

export async function simulated(system: string, options: SimulateOptions) {
  return (await simulate(system, options)).columns();
}

/** Scores a model's forecasts of a fresh simulation. */
export async function test(
  model: Uint8Array,
  system: string,
  options: SimulateOptions,
  scoring: EvaluateOptions,
) {
  const key = JSON.stringify([system, options]);
  if (tests?.key !== key) tests = { key, table: await simulate(system, options) };
  const { table } = tests;
  return (await load(model)).evaluate(table, scoring);
}

/** The points of each time, in a table with as many of each. */
function byTime(table: Table, coordinates: string[], times: number[]): Points[] {
  const column = table.numbers("time");
  const values = coordinates.map((name) => table.numbers(name));
  return times.map((time) => {
    const rows = [...column.keys()].filter((row) => Math.abs(column[row] - time) < 1e-9);
    return values.map((all) => Float64Array.from(rows, (row) => all[row]));
  });
}

/** A fresh sample of the true population at each time. */
export async function population(system: string, times: number[], count: number, seed: number) {
  const table = await simulate(system, { times, count, seed });
  return byTime(table, table.names.slice(1), times);
}

/**
 * Gives the places to which a model moves the points of the first time. Each point keeps its place
 * in the list, unless the population grows and so has to be drawn anew.
 */
export async function moved(bytes: Uint8Array, start: Points, times: number[], grows = false) {
  const model = await load(bytes);
  const { coordinates } = (await model.info()).reading;
  const columns = Object.fromEntries(coordinates.map((name, axis) => [name, start[axis]]));
  const data = { time: start[0].map(() => times[0]), ...columns };
  return byTime(await model[grows ? "forecast" : "sample"](data, { times }), coordinates, times);
}
