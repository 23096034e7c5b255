// npm run build: the command line, the package and the site.
import { buildTargets } from "./cmake.mjs";
import { buildPackage, buildSite } from "./package.mjs";
import { main } from "./tools.mjs";

await main(async () => {
  await buildTargets("native", ["driftline_cli"]);
  await buildPackage();
  await buildSite();
  console.log("\nBuilt build/native/driftline, wasm/dist and web/dist.");
});
