// Builds the npm package into wasm/dist, and the site into web/dist.
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildTargets, emscripten } from "./cmake.mjs";
import { installPackages, root, run, runPackage } from "./tools.mjs";

const dist = join(root, "wasm/dist");

// The compiler may emit these features. Naming them keeps Binaryen from using anything newer.
const features = [
  "simd",
  "threads",
  "exception-handling",
  "bulk-memory",
  "sign-ext",
  "mutable-globals",
  "nontrapping-float-to-int",
  "multivalue",
  "reference-types",
];

// gzip finds repeats only within 32 kB. Inlining less keeps the instances of a template alike, and
// sorting by name puts them side by side. The names themselves are then dropped.
const passes = ["-Oz", "--one-caller-inline-max-function-size=20", "--reorder-functions-by-name"];

function shrink(file) {
  const optimiser = join(emscripten().config("BINARYEN_ROOT"), "bin/wasm-opt");
  return run(optimiser, [
    ...passes,
    ...features.map((name) => `--enable-${name}`),
    file,
    "-o",
    file,
  ]);
}

async function bundle(glue) {
  const { build } = await import("rolldown");
  const entry = (name, external = []) => ({
    input: join(root, `wasm/src/${name}.ts`),
    external,
    resolve: { alias: { "driftline-glue": glue } },
    // The worker is copied as it is by its users' bundlers, so it is minified here.
    output: { file: join(dist, `${name}.js`), minify: name === "worker" },
  });
  await build([entry("index"), entry("worker"), entry("element", ["./index.js"])]);
}

/** A development build skips the slow pass that shrinks the WebAssembly, and keeps its names. */
export async function buildPackage({ development = false } = {}) {
  await installPackages();
  const folder = await buildTargets("wasm", ["driftline_wasm"]);
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  copyFileSync(join(folder, "driftline.wasm"), join(dist, "driftline.wasm"));
  if (!development) await shrink(join(dist, "driftline.wasm"));
  await bundle(join(folder, "driftline.mjs"));
  await runPackage("tsc", ["--project", "wasm"]);
}

/** Needs the package. */
export function buildSite() {
  return runPackage("vite", ["build", "web"]);
}
