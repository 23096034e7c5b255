// These download bundlers and compile from scratch, so only `npm run test:install` runs them.
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished, test } from "vitest";
import { root, run } from "../../scripts/tools.mjs";
import { serve } from "../support.mjs";
import {
  expectWorksInNode,
  expectWorksInPage,
  packedProject,
  pageMarkup,
  pageScript,
  project,
} from "./consumer.mjs";

test("it works in a webpack build", async () => {
  const app = await packedProject();
  onTestFinished(app.remove);
  await app.install("webpack@5", "webpack-cli@6");
  app.write("entry.js", pageScript("driftline", "driftline/element"));
  const args = [
    "--mode=production",
    "--no-performance",
    "--fail-on-warnings",
    "--stats=errors-warnings",
    "./entry.js",
  ];
  await run(join(app.folder, "node_modules/.bin/webpack"), args, { cwd: app.folder });
  // As a classic script, which is how webpack finds the folder of its assets.
  app.write("dist/index.html", pageMarkup("main.js").replace('type="module"', ""));
  const server = await serve(join(app.folder, "dist"));
  onTestFinished(server.close);
  await expectWorksInPage(server.url);
});

test("it works in an esbuild bundle, with the two files that the manual names", async () => {
  const app = await packedProject();
  onTestFinished(app.remove);
  await app.install("esbuild");
  app.write("entry.js", pageScript("driftline", "driftline/element"));
  const args = ["entry.js", "--bundle", "--format=esm", "--outdir=dist", "--log-level=warning"];
  await run(join(app.folder, "node_modules/.bin/esbuild"), args, { cwd: app.folder });
  const { resolve } = createRequire(join(app.folder, "entry.js"));
  for (const name of ["driftline.wasm", "worker.js"]) {
    copyFileSync(resolve(`driftline/${name}`), join(app.folder, "dist", name));
  }
  app.write("dist/index.html", pageMarkup("entry.js"));
  const server = await serve(join(app.folder, "dist"));
  onTestFinished(server.close);
  await expectWorksInPage(server.url);
});

test("the last commit installs from a git URL", { timeout: 1_800_000 }, async () => {
  const app = project();
  onTestFinished(app.remove);
  await app.install(`git+${pathToFileURL(root)}`);
  await expectWorksInNode(app);
});
