// Default fits beside those of another checkout, in CPU time on one thread.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildTargets } from "../../scripts/cmake.mjs";
import { Failure, output } from "../../scripts/tools.mjs";
import { brief, scratch, show } from "./measure.mjs";

const PHYSIOME = ["LI01", "LEN01", "HOD01", "WOD01", "BUT01", "CAL01"];

// A case is a table to train on, one to score, and the further flags of each command.
function simulatedCase(command, system) {
  const [train, test] = ["train", "test"].map((part) => join(scratch, `${system}_${part}.csv`));
  output(command, ["simulate", system, "--count=20000", "--seed=1", "--out", train]);
  output(command, ["simulate", system, "--count=4000", "--seed=101", "--out", test]);
  return { train, test, fit: [], evaluate: ["--until=0", `--truth=${system}`] };
}

function physiomeCase(data, name) {
  const [header, ...lines] = readFileSync(join(data, `physiome/${name}.csv`), "utf8")
    .trim()
    .split("\n");
  const held = new Set([...new Set(lines.map((line) => parseInt(line)))].slice(-200));
  const [train, test] = [false, true].map((wanted) => {
    const file = join(scratch, `${name}_${wanted ? "test" : "train"}.csv`);
    writeFileSync(
      file,
      [header, ...lines.filter((line) => held.has(parseInt(line)) === wanted)].join("\n"),
    );
    return file;
  });
  return { train, test, fit: [], evaluate: ["--until=49.5"] };
}

async function measure(command, { train, test, fit, evaluate }, model) {
  const script = 'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null 2>&1';
  const args = [command, "fit", train, "--out", model, "--seed=1", "--threads=1", ...fit];
  const { stderr } = await promisify(execFile)("bash", ["-c", script, "bash", ...args]);
  const [user, system] = stderr.split(" ").map(Number);
  const scores = output(command, ["evaluate", model, test, "--json", "--threads=1", ...evaluate]);
  return { seconds: user + system, mse: JSON.parse(scores).paths.overall.mse };
}

export async function earlier(data, against) {
  if (!against)
    throw new Failure("Give --against FOLDER, a checkout in which `npm run build` has run.");
  const ours = join(await buildTargets("native", ["driftline_cli"]), "driftline");
  const cases = { pendulum: simulatedCase(ours, "pendulum"), gbm: simulatedCase(ours, "gbm") };
  if (data) {
    const [train, test] = ["train", "test"].map((part) =>
      join(data, `filmed_pendulum_${part}.csv`),
    );
    cases.filmed = { train, test, fit: ["--set=horizon=0.5"], evaluate: ["--until=0.09"] };
    for (const name of PHYSIOME) cases[name] = physiomeCase(data, name);
  }
  // Two cases run at a time, each with both programs in turn.
  const [queue, rows] = [Object.entries(cases), {}];
  const lane = async (model) => {
    for (let next; (next = queue.shift());) {
      const before = await measure(join(against, "build/native/driftline"), next[1], model);
      const now = await measure(ours, next[1], model);
      rows[next[0]] = {
        "then, s": brief(before.seconds),
        "now, s": brief(now.seconds),
        ratio: brief(before.seconds / now.seconds),
        "MSE then": brief(before.mse),
        "MSE now": brief(now.mse),
      };
    }
  };
  await Promise.all(["a", "b"].map((name) => lane(join(scratch, `${name}.safetensors`))));
  show("Default fits beside the other checkout's", rows);
}
