// A project outside the checkout that has installed the package.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { output, run } from "../../scripts/tools.mjs";
import { launchChromium, scratch } from "../support.mjs";

/** What app.js reports wherever the package works. */
export const WORKING = {
  columns: ["id", "time", "x", "x_lower", "x_upper"],
  finite: true,
  twinsAgree: true,
  lastStep: 10,
  aborted: "AbortError",
  refused: "bad_option",
};

export function project() {
  const { folder, remove } = scratch();
  const write = (name, text) => writeFileSync(join(folder, name), text);
  write("package.json", '{ "private": true, "type": "module" }');
  copyFileSync(new URL("app.js", import.meta.url), join(folder, "app.js"));
  const install = (...args) => run("npm", ["install", "--silent", ...args], { cwd: folder });
  return { folder, remove, write, install };
}

/** Packs the package as it has been built, and installs that. */
export async function packedProject() {
  const consumer = project();
  const args = ["pack", "--json", "--ignore-scripts", "--pack-destination", consumer.folder];
  const [{ filename, files }] = JSON.parse(output("npm", args));
  await consumer.install("--offline", `./${filename}`);
  return { ...consumer, files: files.map(({ path }) => path) };
}

/** Runs app.js in Node with nothing on PATH, and so with no compiler. */
export function expectWorksInNode({ folder, write }) {
  write(
    "main.js",
    'import { report } from "./app.js"; console.log(JSON.stringify(await report(await import("driftline"))));',
  );
  expect(JSON.parse(output(process.execPath, [join(folder, "main.js")], { PATH: "" }))).toEqual(
    WORKING,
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

export async function expectWorksInPage(url) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(url);
    expect(errors).toEqual([]);
    expect(await page.evaluate(() => window.outcome)).toEqual(WORKING);
    await page.getByRole("button", { name: "Train" }).click();
    await page.getByText("Step 5 of 5").waitFor();
    await expect.poll(() => page.locator("#forecast").getAttribute("d")).toMatch(/^M0,/);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
}
