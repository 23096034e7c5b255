// A visitor's table, and the steps that the tests of the data view share.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { root, run } from "../../scripts/tools.mjs";
import { part, scratch } from "../support.mjs";

export const MARKUP = "<img src=x> it's $(a) height";
export const day = (index) => `2024-03-${String(index + 1).padStart(2, "0")}`;

/** As a European spreadsheet saves it. */
export const plants = [
  `Plant;Date;${MARKUP};Leaves`,
  ...Array.from({ length: 12 * 10 }, (_, row) => {
    const [plant, index] = [Math.floor(row / 10), row % 10];
    const height = (5 + plant / 3 + index * (1 + plant / 20)).toFixed(2).replace(".", ",");
    return `p${plant};${day(2 * index)};${height};${2 + ((plant + 3 * index) % 7)}`;
  }),
].join("\r\n");

export const give = (page, name, contents, input = "file") =>
  part(page, input).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), part(page, button).click()]);
  return readFileSync(await download.path());
}

/** Runs the page's JavaScript and its commands beside these files, as a visitor would. */
export async function expectRecipesToAgree(page, files) {
  const forecast = String(await downloaded(page, "save-forecast"));
  const script = (await part(page, "script").textContent()).replace(
    '"driftline"',
    JSON.stringify(join(root, "wasm/dist/index.js")),
  );
  const command = await part(page, "command").textContent();
  const { folder, remove } = scratch();
  onTestFinished(remove);
  for (const [name, contents] of Object.entries({ ...files, "same.mjs": script })) {
    writeFileSync(join(folder, name), contents);
  }
  const env = { PATH: `${join(root, "build/native")}:${process.env.PATH}` };
  await run("sh", ["-ec", `node same.mjs > js.csv; { ${command}; } > log`], { cwd: folder, env });
  const [js, native] = ["js.csv", "forecast.csv"].map((name) =>
    readFileSync(join(folder, name), "utf8"),
  );
  expect(js.trim()).toBe(forecast.trim());
  const keys = (text) => text.split("\n").map((line) => line.split(",").slice(0, 2));
  expect(native.split("\n")[0]).toBe(forecast.split("\n")[0]);
  expect(keys(native)).toEqual(keys(forecast));
}
