// npm test [-- STAGE...]: runs every check, or the named ones. A failure does not hide later ones.
import { buildTargets } from "./cmake.mjs";
import { format, tidy } from "./lint.mjs";
import { Failure, installPackages, jobs, main, run, runPackage, tool } from "./tools.mjs";

async function ctest(preset) {
  const folder = await buildTargets(preset);
  const options = ["--output-on-failure", "--parallel", String(jobs)];
  await run(tool("ctest"), ["--test-dir", folder, ...options]);
}

const stages = {
  format,
  eslint: () => runPackage("eslint", ["--max-warnings=0", "."]),
  core: () => ctest("native"),
  sanitised: () => ctest("sanitised"),
  tidy,
};

await main(async (names) => {
  const unknown = names.find((name) => !Object.hasOwn(stages, name));
  if (unknown) throw new Failure(`No stage "${unknown}": use ${Object.keys(stages).join(", ")}.`);
  await installPackages();
  const results = {};
  for (const name of names.length > 0 ? names : Object.keys(stages)) {
    console.log(`\n== ${name}`);
    const start = performance.now();
    let passed = true;
    try {
      await stages[name]();
    } catch (error) {
      console.error(error instanceof Failure ? error.message : error);
      passed = false;
    }
    results[name] = { passed, seconds: Math.round((performance.now() - start) / 1000) };
  }
  console.table(results);
  const failed = Object.keys(results).filter((name) => !results[name].passed);
  if (failed.length > 0) throw new Failure(`Failed: ${failed.join(", ")}`);
});
