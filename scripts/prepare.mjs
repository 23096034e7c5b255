// Run by npm before it packs the package or installs it from git.
import { buildPackage } from "./package.mjs";
import { main } from "./tools.mjs";

// Older releases of npm run this even under --ignore-scripts.
if (process.env.npm_config_ignore_scripts !== "true") await main(() => buildPackage());
