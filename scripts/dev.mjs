// npm run dev [-- VITE OPTIONS]: builds the package and serves the site.
import { buildPackage } from "./package.mjs";
import { main, runPackage } from "./tools.mjs";

await main(async (args) => {
  await buildPackage({ development: true });
  await runPackage("vite", ["web", ...args]);
});
