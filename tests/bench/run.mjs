// npm run bench [-- SECTION... --data FOLDER --against CHECKOUT]: times Driftline and its peers in turn, on the same
// work. Run nothing else meanwhile. The peers are installed on first use.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Failure, installPackages, main } from "../../scripts/tools.mjs";

await main(async (args) => {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { data: { type: "string" }, against: { type: "string" } },
  });
  await installPackages();
  const { kernels, nativeSteps } = await import("./steps.mjs");
  const { wasmSteps, wasmThreads } = await import("./wasm.mjs");
  const { earlier } = await import("./earlier.mjs");
  const { cores, reading, snapshots, threads } = await import("./jobs.mjs");
  const { wide } = await import("./wide.mjs");
  const { feed, fleet } = await import("./fleet.mjs");
  const sections = {
    kernels,
    native: nativeSteps,
    wasm: wasmSteps,
    snapshots,
    reading,
    threads,
    "wasm-threads": wasmThreads,
    cores,
    wide,
    fleet,
    feed,
    ...((values.against || positionals.includes("earlier")) && { earlier }),
  };
  const unknown = positionals.find((name) => !Object.hasOwn(sections, name));
  if (unknown)
    throw new Failure(`No section "${unknown}": use ${Object.keys(sections).join(", ")}.`);

  console.log(`${cpus().length} cores of ${cpus()[0].model}`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(sections)) {
    await sections[name](
      ...[values.data, values.against].map((folder) => folder && resolve(folder)),
    );
  }
});
