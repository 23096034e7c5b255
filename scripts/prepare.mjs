// Run by npm before it packs the package or installs it from git.
import { buildPackage } from "./package.mjs";
import { main } from "./tools.mjs";

await main(() => buildPackage());
