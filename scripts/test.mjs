// npm test [-- STAGE...]: runs every check, or the named ones. A failure does not hide later ones.
import { readFileSync } from "node:fs";
import { buildTargets } from "./cmake.mjs";
import { checkLayers } from "./layers.mjs";
import { format, tidy } from "./lint.mjs";
import { buildPackage, buildSite } from "./package.mjs";
import { checkPythonTypes, testPython } from "./python.mjs";
import { Failure, installPackages, jobs, main, run, runPackage, tool } from "./tools.mjs";

async function ctest(preset) {
  const folder = await buildTargets(preset);
  const options = ["--output-on-failure", "--parallel", String(jobs)];
  await run(tool("ctest"), ["--test-dir", folder, ...options]);
}

function once(task) {
  let result;
  return () => (result ??= task());
}

const builtPackage = once(buildPackage);
const builtCommand = once(() => buildTargets("native", ["driftline_cli", "print_declarations"]));

/** A stage that first builds the package, unless an earlier one has. */
const withPackage = (stage) => () => builtPackage().then(stage);

async function vitest(...filters) {
  await builtCommand();
  await runPackage("vitest", ["run", `--maxWorkers=${jobs}`, ...filters]);
}

const stages = {
  format,
  layers: checkLayers,
  core: () => ctest("native"),
  wasm: builtPackage, // its own source is type-checked as it is built
  types: withPackage(() => runPackage("tsc", ["--project", "web"])),
  eslint: withPackage(() => runPackage("eslint", ["--max-warnings=0", "."])),
  ruff: () => run(tool("ruff"), ["check"]),
  mypy: checkPythonTypes,
  python: () => builtCommand().then(testPython),
  package: withPackage(() => vitest("tests/package", "tests/install/packed")),
  browser: withPackage(() => buildSite().then(() => vitest("tests/browser"))),
  sanitised: () => ctest("sanitised"),
  threads: () => ctest("threads"),
  tidy,
};

// Too slow to run unless it is named.
const extras = {
  install: withPackage(() => runPackage("vitest", ["run", "tests/install"])),
};

/** Seconds of CPU used by the programs that have ended, where the system tells. */
function childSeconds() {
  if (process.platform !== "linux") return NaN;
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

await main(async (names) => {
  const all = { ...stages, ...extras };
  const unknown = names.find((name) => !Object.hasOwn(all, name));
  if (unknown) throw new Failure(`No stage "${unknown}": use ${Object.keys(all).join(", ")}.`);
  await installPackages();
  const results = {};
  for (const name of names.length > 0 ? names : Object.keys(stages)) {
    console.log(`\n== ${name}`);
    const [start, used] = [performance.now(), childSeconds()];
    let passed = true;
    try {
      await all[name]();
    } catch (error) {
      console.error(error instanceof Failure ? error.message : error);
      passed = false;
    }
    const seconds = Math.round((performance.now() - start) / 1000);
    results[name] = { passed, seconds, "CPU seconds": Math.round(childSeconds() - used) };
  }
  console.table(results);
  const failed = Object.keys(results).filter((name) => !results[name].passed);
  if (failed.length > 0) throw new Failure(`Failed: ${failed.join(", ")}`);
});
