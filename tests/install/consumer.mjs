// A project outside the checkout that has installed the package.
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { onPath, output, run } from "../../scripts/tools.mjs";
import { launchChromium, scratch } from "../support.mjs";
import { report } from "./app.js";

/** What app.js reports wherever the package works: the very forecast of the checkout's. */
async function working() {
  const { forecast } = await report(await import("driftline"));
  expect(forecast.filter(Number.isFinite)).toHaveLength(60);
  return {
    columns: ["id", "time", "x", "x_lower", "x_upper"],
    forecast,
    lastStep: 10,
    aborted: "AbortError",
    refusedInWorker: "DriftlineError bad_option",
    refusedHere: "DriftlineError bad_model",
  };
}

export function project() {
  const { folder, remove } = scratch();
  const write = (name, text) => writeFileSync(join(folder, name), text);
  write("package.json", '{ "private": true, "type": "module" }');
  copyFileSync(new URL("app.js", import.meta.url), join(folder, "app.js"));
  const install = (...args) => run("npm", ["install", "--silent", ...args], { cwd: folder });
  return { folder, remove, write, install };
}

/** Packs the package as it has been built, and installs that with only Node and npm on PATH. */
export async function packedProject() {
  const consumer = project();
  const args = ["pack", "--json", "--ignore-scripts", "--pack-destination", consumer.folder];
  const [{ filename, files }] = JSON.parse(output("npm", args));
  const bin = join(consumer.folder, "bin");
  mkdirSync(bin);
  for (const name of ["node", "npm"]) symlinkSync(onPath(name), join(bin, name));
  const options = { cwd: consumer.folder, env: { PATH: bin } };
  await run("npm", ["install", "--silent", "--offline", `./${filename}`], options);
  return { ...consumer, files: files.map(({ path }) => path) };
}

/** Runs app.js in Node with nothing on PATH, and so with no compiler. */
export async function expectWorksInNode({ folder, write }) {
  write(
    "main.js",
    'import { report } from "./app.js"; console.log(JSON.stringify(await report(await import("driftline"))));',
  );
  expect(JSON.parse(output(process.execPath, [join(folder, "main.js")], { PATH: "" }))).toEqual(
    await working(),
  );
}

/** The entry of a page: it imports the package and its element, and runs app.js. */
export const pageScript = (index, element) => `
  import * as driftline from "${index}";
  import "${element}";
  import { report } from "./app.js";
  window.outcome = report(driftline);`;

export const pageMarkup = (
  script,
) => `<!doctype html><title>App</title><link rel="icon" href="data:,">
  <driftline-demo system="ou" steps="5"></driftline-demo>
  <script type="module" src="${script}"></script>`;

/** Opens a page for the rest of the test, in which no error may be logged or thrown. */
export async function visit(url) {
  const browser = await launchChromium();
  const errors = [];
  onTestFinished(async () => {
    await browser.close();
    expect(errors).toEqual([]);
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return page;
}

export async function expectWorksInPage(url) {
  const page = await visit(url);
  expect(await page.evaluate(() => window.outcome)).toEqual(await working());
  await expect.poll(() => page.workers().length).toBe(0);
  await page.getByRole("button", { name: "Train" }).click();
  await page.getByText("Step 5 of 5").waitFor();
  await expect.poll(() => page.locator("#forecast").getAttribute("d")).toMatch(/^M0,/);
}
