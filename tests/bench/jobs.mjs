// Whole jobs against their Python peers, and two threads against one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildTargets } from "../../scripts/cmake.mjs";
import { output } from "../../scripts/tools.mjs";
import { brief, figures, pythonPeer, scratch, show, versus } from "./measure.mjs";

function simulated(folder, name, ...args) {
  const file = join(scratch, name);
  output(join(folder, "driftline"), ["simulate", ...args.map(String), "--out", file]);
  return file;
}

export async function snapshots(data) {
  const folder = await buildTargets("native", ["driftline_cli", "snapshot_speed"]);
  const ours = (...args) => figures(join(folder, "snapshot_speed"), ...args)[0];
  const vanderpol = simulated(folder, "vanderpol.csv", "vanderpol");
  const [weak] = pythonPeer("weak_wgan_torch.py", vanderpol, "--iterations", 5);
  const rows = { "Weak-form iteration, PyTorch": versus(ours("weak", vanderpol), weak, 10) };

  for (const counts of [
    [2000, 2000],
    [1429, 3781],
  ]) {
    const [first, second] = counts.map((count, i) =>
      output(join(folder, "driftline"), [
        "simulate",
        "vanderpol",
        `--count=${count}`,
        `--times=${0.1 * (i + 1)}`,
      ]),
    );
    const file = join(scratch, "two_snapshots.csv");
    writeFileSync(file, first + second.slice(second.indexOf("\n")));
    rows[`Exact W1, ${counts.join(" x ")}, POT`] = versus(
      ours("w1", file),
      pythonPeer("emd_pot.py", file)[0],
      1,
    );
  }
  for (const name of data ? ["embryoid.csv", "emt.csv", "stem_cells.csv"] : []) {
    const [, seconds] = pythonPeer("otcfm_torch.py", join(data, name));
    rows[`Default fit of ${name}, flow matching`] = versus(
      ours("fit", join(data, name)),
      1e3 * seconds,
      3,
    );
  }
  show("Snapshots", rows);
}

export async function reading() {
  const folder = await buildTargets("native", ["driftline_cli", "interface_speed"]);
  const file = simulated(folder, "large.csv", "pendulum", "--count", 11500, "--observe", 1);
  const [ours] = figures(join(folder, "interface_speed"), "read", file);
  show("Reading 100 MB", { pandas: versus(ours, pythonPeer("read_pandas.py", file)[0], 1.5) });
}

export async function threads() {
  const folder = await buildTargets("native", ["driftline_cli"]);
  const rows = {};
  for (const [system, count] of [
    ["pendulum", 20000],
    ["vanderpol", 1200],
  ]) {
    const file = simulated(folder, `${system}.csv`, system, "--count", count);
    const [one, two] = [1, 2].map((threads) => {
      const began = performance.now();
      const model = join(scratch, "model.safetensors");
      output(join(folder, "driftline"), ["fit", file, "--out", model, `--threads=${threads}`]);
      return (performance.now() - began) / 1e3;
    });
    rows[system] = {
      "one thread, s": brief(one),
      "two threads, s": brief(two),
      ratio: brief(one / two),
      target: 1.8,
      "serial share (Amdahl)": `${Math.round(100 * ((2 * two) / one - 1))}%`,
    };
  }
  show("A whole default fit from the command line", rows);
}

export async function cores() {
  const folder = await buildTargets("native", ["driftline_cli", "parallel_share"]);
  const rows = {};
  for (const [system, count] of [
    ["pendulum", 20000],
    ["gbm-seasonal", 20000],
    ["pendulum", 100],
    ["ou", 50],
    ["vanderpol", 1200],
  ]) {
    const file = simulated(folder, `${system}.csv`, system, "--count", count);
    const [one, eight, share] = figures(join(folder, "parallel_share"), file);
    rows[`${system}, ${count}`] = {
      "one core, s": brief(one),
      "gain from 8": brief(one / eight),
      "parallel share": `${Math.round(100 * share)}%`,
    };
  }
  show("What 8 cores could do for a default fit, from its tasks' sizes", rows);
}
