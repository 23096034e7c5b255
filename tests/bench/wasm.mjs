// WebAssembly under Node and in Chromium: against TensorFlow.js and jax-js, and two threads against one.
import { copyFileSync, cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildPackage } from "../../scripts/package.mjs";
import { root, run } from "../../scripts/tools.mjs";
import { ISOLATION, launchChromium, serve } from "../support.mjs";
import { brief, figures, scratch, show } from "./measure.mjs";
import * as speed from "./package_speed.mjs";
import { sizes } from "./steps.mjs";

const PEERS = ["tfjs", "jax-js"];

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
}

/** Gives `work` a function that calls one of package_speed.mjs in each place, and one that times a peer. */
async function inBothPlaces(work) {
  await buildPackage();
  const driftline = await import("driftline");
  cpSync(join(root, "wasm/dist"), join(scratch, "driftline"), { recursive: true });
  copyFileSync(join(root, "tests/bench/package_speed.mjs"), join(scratch, "package_speed.mjs"));
  writeFileSync(join(scratch, "index.html"), "<!doctype html>");
  const [plain, isolated] = [await serve(scratch), await serve(scratch, { headers: ISOLATION })];
  const browser = await launchChromium();
  const inPage = async ({ url }, script, argument) => {
    const page = await browser.newPage();
    await page.goto(url);
    return page.evaluate(script, argument).finally(() => page.close());
  };
  const ours = async ([name, ...args]) =>
    (await import("./package_speed.mjs"))[name](await import("./driftline/index.js"), ...args);
  const peer = async (args) => (await import("./peers.js")).stepMilliseconds(...args);
  const peerScript = (
    name,
    size,
  ) => `const peers = await import(${JSON.stringify(join(scratch, "njode_js.mjs"))});
    console.log(await peers.stepMilliseconds("${name}", [${size}]));
    process.exit(0);`;
  try {
    await work("Node", {
      ours: (name, ...args) => speed[name](driftline, ...args),
      peer: (...args) =>
        figures(process.execPath, "--input-type=module", "-e", peerScript(...args))[0],
    });
    await work("Chromium", {
      ours: (...args) => inPage(isolated, ours, args),
      peer: (...args) => inPage(plain, peer, args),
      // TensorFlow.js takes threads by itself in an isolated page, and never under Node.
      threadedPeer: (size) => inPage(isolated, peer, ["tfjs", size]),
    });
  } finally {
    await browser.close();
    for (const server of [plain, isolated]) server.close();
  }
}

export async function wasmSteps() {
  await installJsPeers();
  const rows = {};
  await inBothPlaces(async (place, { ours, peer, threadedPeer }) => {
    for (const { size } of sizes) {
      const peers = [];
      for (const name of PEERS) peers.push(await peer(name, size));
      const fastest = Math.min(...peers);
      const [one, two] = [
        await ours("stepMilliseconds", size, 1),
        await ours("stepMilliseconds", size, 2),
      ];
      rows[`${size.join(", ")}, ${place}`] = {
        peer: PEERS[peers.indexOf(fastest)],
        "peer, ms": brief(fastest),
        "one thread, ms": brief(one),
        "ratio (10)": brief(fastest / one),
        "two threads, ms": brief(two),
        "ratio (18)": brief(fastest / two),
        ...(threadedPeer && { "over threaded tfjs": brief((await threadedPeer(size)) / two) }),
      };
    }
  });
  show("A WebAssembly training step against the faster one-thread peer, with the targets", rows);
}

export async function wasmThreads() {
  const rows = {};
  await inBothPlaces(async (place, { ours }) => {
    const [one, two] = [await ours("jobMilliseconds", 1), await ours("jobMilliseconds", 2)];
    for (const job in one) {
      rows[`${job}, ${place}`] = {
        "one thread, ms": brief(one[job]),
        ratio: brief(one[job] / two[job]),
        target: 1.75,
      };
    }
  });
  show("Two threads of WebAssembly over one, on 20,000 pendulums", rows);
}
