// The dense kernels against Eigen, and a native training step against JAX.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { buildTargets } from "../../scripts/cmake.mjs";
import { output } from "../../scripts/tools.mjs";
import { brief, figures, pythonPeer, show, versus } from "./measure.mjs";

const node = process.execPath;
export const sizes = [
  { size: [4, 32, 64], gflop: 0.84, target: 5 },
  { size: [1, 100, 100], gflop: 3.7, target: 3 },
  { size: [4, 400, 200], gflop: 29, target: 2 },
];

/** Each instruction set's name, and the GFLOP/s of its kernel and of its peak. */
function kernelRates(...command) {
  return output(command[0], command.slice(1))
    .split("\n")
    .map((line) => line.split(" "))
    .map(([name, rate, peak]) => ({ name, rate: Number(rate), peak: Number(peak) }));
}

const percent = (share) => `${Math.round(100 * share)}%`;

export async function kernels() {
  const row = ({ rate, peak }, [eigen]) => ({
    "GFLOP/s": rate,
    Eigen: eigen,
    ratio: brief(rate / eigen),
    "of peak": percent(rate / peak),
  });
  const native = await buildTargets("native", ["kernel_speed"]);
  const sets = ["baseline", "avx2", "avx512"].slice(
    0,
    kernelRates(join(native, "kernel_speed")).length,
  );
  await buildTargets(
    "native",
    sets.map((set) => `eigen_speed_${set}`),
  );
  const wasm = await buildTargets("wasm", ["kernel_speed", "eigen_speed_baseline"]);
  const rows = {};
  for (const [i, ours] of kernelRates(join(native, "kernel_speed")).entries()) {
    rows[ours.name] = row(ours, figures(join(native, `eigen_speed_${sets[i]}`)));
  }
  const [ours] = kernelRates(node, join(wasm, "kernel_speed.cjs"));
  rows.WebAssembly = row(ours, figures(node, join(wasm, "eigen_speed_baseline.cjs")));
  show("A 200 x 400 by 400 x 192 product, on one core", rows);
}

export async function nativeSteps() {
  const folder = await buildTargets("native", ["kernel_speed", "step_speed"]);
  const peak = kernelRates(join(folder, "kernel_speed")).at(-1).peak * availableParallelism();
  const rows = {};
  for (const { size, gflop, target } of sizes) {
    for (const inputs of [[], ["--inputs"]]) {
      const [dim, latent, width] = size;
      const [peer] = pythonPeer(
        "njode_jax.py",
        "--dim",
        dim,
        "--latent",
        latent,
        "--width",
        width,
        ...inputs,
      );
      const [ours] = figures(join(folder, "step_speed"), ...size, ...inputs);
      rows[[size.join(", "), ...inputs].join(" ")] = {
        ...versus(ours, peer, target),
        "of peak": percent((1e3 * gflop) / ours / peak),
      };
    }
  }
  show("A native training step against compiled JAX, on all cores", rows);
}
