// Every job through every interface, on tables of awkward shapes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildTargets } from "../../scripts/cmake.mjs";
import { buildPackage } from "../../scripts/package.mjs";
import { buildPython } from "../../scripts/python.mjs";
import { output, python, root } from "../../scripts/tools.mjs";
import { brief, figures, median, scratch, show } from "./measure.mjs";
import { scaling } from "./scaling.mjs";
import { shapes } from "./shapes.mjs";

// A median of three or more where the work is quick, since a first call also compiles.
async function milliseconds(work) {
  const times = [];
  for (let spent = 0; spent < (times.length < 3 ? 1000 : 100); spent += times.at(-1)) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times);
}

/** Without the time that Node takes to start any program, which grows with its own memory. */
async function commandMilliseconds(folder, ...args) {
  const time = (...command) => milliseconds(() => execFileSync(...command, { stdio: "ignore" }));
  return (await time(join(folder, "driftline"), args)) - (await time("true", []));
}

async function commandLine(folder, file, { times, until, options }) {
  const model = join(scratch, "wide.safetensors");
  const time = (...args) => commandMilliseconds(folder, ...args);
  return {
    read: await time("inspect", file),
    fit: await time(
      "fit",
      file,
      "--out",
      model,
      ...Object.entries(options).map(([key, value]) => `--set=${key}=${value}`),
    ),
    forecast: await time("forecast", model, file, "--times", times, `--until=${until}`),
    evaluate: await time("evaluate", model, file),
  };
}

async function javascript({ fit, load, read }, file, { times, until, options }) {
  let data, model, forecast, bytes;
  const result = {
    read: await milliseconds(async () => (data = await read(readFileSync(file)))),
    fit: await milliseconds(async () => (model = await fit(data, options))),
    forecast: await milliseconds(
      async () => (forecast = await model.forecast(data, { times, until })),
    ),
    write: await milliseconds(() => forecast.toCsv()),
    evaluate: await milliseconds(() => model.evaluate(data)),
    save: await milliseconds(async () => (bytes = await model.save())),
    load: await milliseconds(() => load(bytes)),
  };
  const { step, reading } = await model.info();
  if (reading.kind !== "paths") return result;
  const tracker = await model.track();
  let now = 0;
  result.track = await milliseconds(() => {
    tracker.observe((now += step), { x0: 0.5 });
    tracker.forecast([now + step]);
  });
  return result;
}

export async function wide() {
  const folder = await buildTargets("native", ["driftline_cli", "interface_speed"]);
  const PYTHONPATH = await buildPython();
  await buildPackage();
  const driftline = await import("driftline");
  for (const [name, shape] of Object.entries(shapes)) {
    const file = join(scratch, "wide.csv");
    const { text, times, until, options } = shape();
    writeFileSync(file, text);
    const job = { times, until, options: { steps: 50, ...options } };
    const args = ["all", file, job.times, String(until), JSON.stringify(job.options)];
    const rows = {
      "C++": JSON.parse(output(join(folder, "interface_speed"), args)),
      "command line": await commandLine(folder, file, job),
      Python: JSON.parse(
        output(python(), [join(root, "tests/bench/python_speed.py"), ...args.slice(1)], {
          PYTHONPATH,
        }),
      ),
      JavaScript: await javascript(driftline, file, job),
    };
    for (const row of Object.values(rows)) for (const key in row) row[key] = brief(row[key]);
    show(`${name}: ms, with a fit of 50 steps`, rows);
  }

  await scaling(join(folder, "driftline"), driftline);

  const pendulum = await driftline.simulate("pendulum", { count: 2000 });
  const model = await driftline.fit(pendulum, { steps: 20 });
  const start = await driftline.simulate("pendulum", { count: 1, observe: 0 });
  show("Single calls: ms", {
    "100-step forecast of one path, JavaScript": brief(
      await milliseconds(() => model.forecast(start, { times: "0:2.5:0.025" })),
    ),
    "simulate 20,000 pendulums, C++": brief(
      figures(join(folder, "interface_speed"), "simulate")[0],
    ),
    "simulate 20,000 pendulums, JavaScript": brief(
      await milliseconds(() => driftline.simulate("pendulum", { count: 20000 })),
    ),
    "simulate 20,000 pendulums, command line": brief(
      await commandMilliseconds(folder, "simulate", "pendulum", "--count=20000"),
    ),
  });
}
