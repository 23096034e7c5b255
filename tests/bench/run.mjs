// npm run bench [-- SECTION... --data FOLDER]: times Driftline and its peers in turn, on the same
// work. Run nothing else meanwhile. The peers are installed on first use.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Failure, installPackages, main } from "../../scripts/tools.mjs";

await main(async (args) => {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { data: { type: "string" } },
  });
  await installPackages();
  const { kernels, nativeSteps, wasmSteps } = await import("./steps.mjs");
  const { reading, snapshots, threads } = await import("./jobs.mjs");
  const { wide } = await import("./wide.mjs");
  const { fleet } = await import("./fleet.mjs");
  const sections = {
    kernels,
    native: nativeSteps,
    wasm: wasmSteps,
    snapshots,
    reading,
    threads,
    wide,
    fleet,
  };
  const unknown = positionals.find((name) => !Object.hasOwn(sections, name));
  if (unknown)
    throw new Failure(`No section "${unknown}": use ${Object.keys(sections).join(", ")}.`);

  console.log(`${cpus().length} cores of ${cpus()[0].model}`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(sections)) {
    await sections[name](values.data && resolve(values.data));
  }
});
