// Each model and request at one size and at ten times it. These are CPU times on one thread.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brief, median, scratch, show, timedProgram } from "./measure.mjs";
import { clouds, walks } from "./shapes.mjs";

const subjects = (size) => walks({ paths: 100 * size, rows: 20, columns: 2, seen: 0.8 }).text;
const series = (size) => walks({ paths: 1, rows: 2000 * size, columns: 1 }).text;
const one = () => walks({ paths: 1, rows: 200, columns: 1 }).text;
const cells = (size) =>
  clouds({ snapshots: 4, points: 500 * size, columns: 3, labelled: true }).text;

const LINEAR = { model: "linear" };
const QUICK = { effort: "quick" };

// A job has a command, a table of a given size, and the options of its fit. With a request, that
// is timed, and the fit is not.
const jobs = {
  "fit linear, 100 subjects": ["fit", subjects, LINEAR],
  "fit linear, 2,000 rows": ["fit", series, LINEAR],
  "fit a quick blend, 100 subjects": ["fit", subjects, QUICK],
  "fit an equation, 2,000 rows": ["fit", series, { model: "sde" }],
  "cross-validate linear, 100 subjects": ["cross-validate", subjects, LINEAR],
  "forecast, 100 subjects": ["forecast", subjects, LINEAR, () => ({ quantiles: [0.01, 0.99] })],
  "1,000 futures of 100 steps": [
    "sample",
    one,
    LINEAR,
    (size) => ({ ahead: "1:100:1", draws: 1000 * size }),
  ],
  "100 futures of 100 subjects": ["sample", subjects, LINEAR, () => ({ ahead: "1:10:1" })],
  "fill, 100 subjects": ["fill", subjects, LINEAR, () => ({})],
  "fill, 2,000 rows": ["fill", series, LINEAR, (size) => ({ times: `0.5:${2000 * size}:1` })],
  "fates, 2,000 cells": ["fates", cells, { steps: 20 }, () => ({ label: "type", times: [3] })],
};

/** The median run, of five unless they are slow. */
async function typical(run) {
  const runs = [await run()];
  while (runs.length < 5 && runs.length * runs[0].ms < 500) runs.push(await run());
  const middle = median(runs.map(({ ms }) => ms));
  return runs.find(({ ms }) => ms === middle);
}

async function timedCall(call) {
  const before = process.cpuUsage();
  await call();
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1e3 };
}

async function measure(program, driftline, [command, table, options, request], size) {
  const [data, file] = ["scaling.csv", "scaling.safetensors"].map((name) => join(scratch, name));
  const flags = (prefix, fields) =>
    Object.entries(fields).map(([key, value]) => `${prefix}${key}=${value}`);
  writeFileSync(data, table(size));
  let args = [data, "--out", file, ...flags("--set=", options)];
  const train = command === "fit" ? driftline.fit : driftline.crossValidate;
  let call = () => train(readFileSync(data), { ...options, threads: 1 });
  if (request) {
    const model = await driftline.fit(table(1), options);
    writeFileSync(file, await model.save());
    args = [file, data, ...flags("--", request(size))];
    call = () => model[command](readFileSync(data), { ...request(size), threads: 1 });
  }
  return {
    native: await typical(() => timedProgram([program, command, ...args, "--threads=1"])),
    wasm: await typical(() => timedCall(call)),
  };
}

export async function scaling(program, driftline) {
  const rows = {};
  for (const [name, job] of Object.entries(jobs)) {
    const small = await measure(program, driftline, job, 1);
    const large = await measure(program, driftline, job, 10);
    const ratio = (side, figure) => brief(large[side][figure] / small[side][figure]);
    rows[name] = {
      "command, ms": brief(small.native.ms),
      "its time x": ratio("native", "ms"),
      MB: brief(small.native.megabytes),
      "its memory x": ratio("native", "megabytes"),
      "JavaScript, ms": brief(small.wasm.ms),
      "time x": ratio("wasm", "ms"),
    };
  }
  show("CPU time on one thread, and how it grows with ten times the size", rows);
}
