// The dense kernels against Eigen, and a training step against JAX, TensorFlow.js and jax-js.
import { copyFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { buildTargets } from "../../scripts/cmake.mjs";
import { output, root, run } from "../../scripts/tools.mjs";
import { launchChromium, serve } from "../support.mjs";
import { brief, figures, pythonPeer, scratch, show, versus } from "./measure.mjs";

const node = process.execPath;
const sizes = [
  { size: [4, 32, 64], gflop: 0.84, target: 5 },
  { size: [1, 100, 100], gflop: 3.7, target: 3 },
  { size: [4, 400, 200], gflop: 29, target: 2 },
];
const jsPeers = ["tfjs", "jax-js"];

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

/** Installs the JavaScript peers, and bundles them for a page. */
async function installJsPeers() {
  const backend = join(scratch, "node_modules/@tensorflow/tfjs-backend-wasm/dist");
  if (!existsSync(backend)) {
    writeFileSync(join(scratch, "package.json"), "{}");
    const packages = [
      "@tensorflow/tfjs@4.22",
      "@tensorflow/tfjs-backend-wasm@4.22",
      "@jax-js/jax@0.1.25",
    ];
    await run("npm", ["install", "--ignore-scripts", ...packages], { cwd: scratch });
  }
  const input = join(scratch, "njode_js.mjs");
  copyFileSync(join(root, "tests/bench/peers/njode_js.mjs"), input);
  for (const file of readdirSync(backend).filter((name) => name.endsWith(".wasm"))) {
    copyFileSync(join(backend, file), join(scratch, file));
  }
  const { build } = await import("rolldown");
  await build({ input, logLevel: "silent", output: { dir: scratch, entryFileNames: "peers.js" } });
  return input;
}

function underNode(peers, size) {
  const script = (peer) => `const { stepMilliseconds } = await import(${JSON.stringify(peers)});
    console.log(await stepMilliseconds("${peer}", [${size}]));
    process.exit(0);`;
  return {
    peers: jsPeers.map((peer) => figures(node, "--input-type=module", "-e", script(peer))[0]),
    ours: figures(node, join(scratch, "step_speed.cjs"), ...size)[0],
  };
}

async function inChromium(browser, address, size) {
  const inPage = async (work, argument) => {
    const page = await browser.newPage();
    await page.goto(address);
    const result = await page.evaluate(work, argument);
    await page.close();
    return Number(result);
  };
  const peers = [];
  for (const peer of jsPeers) {
    const work = async (args) => (await import("./peers.js")).stepMilliseconds(...args);
    peers.push(await inPage(work, [peer, size]));
  }
  const ours = await inPage(async (size) => {
    const source = await (await fetch("step_speed.cjs")).text();
    return new Promise((print) =>
      new Function("Module", source)({ arguments: size.map(String), print }),
    );
  }, size);
  return { peers, ours };
}

export async function wasmSteps() {
  const folder = await buildTargets("wasm", ["kernel_speed", "step_speed"]);
  for (const file of ["step_speed.cjs", "step_speed.wasm"]) {
    copyFileSync(join(folder, file), join(scratch, file));
  }
  writeFileSync(join(scratch, "index.html"), "<!doctype html>");
  const peerModule = await installJsPeers();
  const [{ peak }] = kernelRates(node, join(folder, "kernel_speed.cjs"));
  const server = await serve(scratch);
  const browser = await launchChromium();
  const rows = {};
  try {
    for (const { size, gflop } of sizes) {
      const runs = {
        Node: underNode(peerModule, size),
        Chromium: await inChromium(browser, server.url, size),
      };
      for (const [place, { peers, ours }] of Object.entries(runs)) {
        const fastest = Math.min(...peers);
        rows[`${size.join(", ")}, ${place}`] = {
          ...versus(ours, fastest, 10),
          peer: jsPeers[peers.indexOf(fastest)],
          "of peak": percent((1e3 * gflop) / ours / peak),
        };
      }
    }
  } finally {
    await browser.close();
    server.close();
  }
  show("A WebAssembly training step against the faster peer, on one thread", rows);
}
