// A thousand monthly series against R's ets, and a feed of 100,000 ids.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildTargets } from "../../scripts/cmake.mjs";
import { environment, output, root } from "../../scripts/tools.mjs";
import { brief, figures, scratch, seconds, show, timedProgram } from "./measure.mjs";

// R takes half a second a series, so it gets a fifth of them, and both are scored on those.
const SCORED = 200;
const [SERIES, MONTHS, AHEAD] = [1000, 120, 12];

// Each series has its own level, damped growth, seasonal shape and noise. Half are multiplicative.
function madeUpSeries() {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return Array.from({ length: SERIES }, (_, id) => {
    const size = Math.exp(6 + normal());
    const [noise, walk, swing] = [0.04, 0.015, 0.1].map(
      (usual) => usual * Math.exp(0.6 * normal()),
    );
    const waves = [1, 2, 3, 4].map((order) => [
      (swing * normal()) / order,
      2 * Math.PI * uniform(),
    ]);
    let [level, growth] = [0, 0.003 * normal()];
    return Array.from({ length: MONTHS + AHEAD }, (_, month) => {
      growth = 0.98 * growth + 0.0006 * normal();
      level += growth + walk * normal();
      const season = waves.reduce(
        (sum, [height, phase], i) =>
          sum + height * Math.sin(((i + 1) * month * Math.PI) / 6 + phase),
        0,
      );
      const deviation = season + noise * normal();
      return (
        size * (id % 2 ? Math.exp(level + deviation) : Math.max(0.01, Math.exp(level) + deviation))
      );
    });
  });
}

function written(name, series) {
  const date = (month) => new Date(Date.UTC(2010, month)).toISOString().slice(0, 7);
  const rows = series.flatMap((values, id) =>
    values.slice(0, MONTHS).map((y, month) => `${id},${date(month)},${y.toFixed(2)}`),
  );
  writeFileSync(join(scratch, name), ["id,month,y", ...rows].join("\n"));
  return join(scratch, name);
}

/** The mean absolute error, over that of each series' own seasonal differences (MASE). */
function scaledError(series, file, column) {
  const means = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => Number(line.split(",")[column]));
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  return mean(
    series.map(
      (y, id) =>
        mean(y.slice(MONTHS).map((value, lead) => Math.abs(value - means[id * AHEAD + lead]))) /
        mean(y.slice(12, MONTHS).map((value, month) => Math.abs(value - y[month]))),
    ),
  );
}

export async function fleet() {
  const command = join(await buildTargets("native", ["driftline_cli"]), "driftline");
  const series = madeUpSeries();
  const scored = series.slice(0, SCORED);
  const table = written("fleet.csv", series);
  const [model, means] = ["fleet.safetensors", "means.csv"].map((name) => join(scratch, name));
  const script = join(root, "tests/bench/peers/fleet_ets.R");
  const [taken] = figures(
    join(environment("r"), "bin/Rscript"),
    script,
    written("scored.csv", scored),
    means,
  );
  const peer = (taken * SERIES) / SCORED;
  const rows = {
    ets: {
      seconds: brief(peer),
      MASE: brief(scaledError(scored, means, 0)),
    },
  };
  for (const type of ["auto", "linear"]) {
    const ours = seconds(() => {
      output(command, ["fit", table, "--out", model, "--threads=1", `--set=model=${type}`]);
      output(command, [
        "forecast",
        model,
        table,
        "--threads=1",
        "--out",
        means,
        `--ahead=1mo:${AHEAD}mo:1mo`,
      ]);
    });
    rows[type] = {
      seconds: brief(ours),
      MASE: brief(scaledError(scored, means, 2)),
      ratio: brief(peer / ours),
      target: 20,
    };
  }
  show("1,000 monthly series of 120 rows, fitted and forecast on one core", rows);
}

export async function feed() {
  const command = join(await buildTargets("native", ["driftline_cli"]), "driftline");
  const [table, model] = ["feed.csv", "feed.safetensors"].map((name) => join(scratch, name));
  const rows = {};
  for (const system of ["gbm", "pendulum"]) {
    output(command, ["simulate", system, "--count=300", "--out", table]);
    output(command, ["fit", table, "--out", model, "--set=effort=quick"]);
    output(command, ["simulate", system, "--count=100000", "--observe=0.04", "--out", table]);
    const script = '"$0" track "$1" --ahead 0.1 <"$2"';
    const { ms, megabytes } = timedProgram(["sh", "-c", script, command, model, table]);
    rows[system] = { seconds: brief(ms / 1e3), MB: brief(megabytes), "target MB": 300 };
  }
  show("Tracking 100,000 ids of about 5 rows", rows);
}
