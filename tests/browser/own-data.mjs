// A visitor's table, and the steps that the tests of the data view share.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { root, run } from "../../scripts/tools.mjs";
import { part, scratch } from "../support.mjs";
import { textOf } from "./site.mjs";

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

export const fixture = (name) => readFileSync(join(root, "tests/browser/tables", name));

export const give = (page, name, contents = fixture(name)) =>
  part(page, "file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });

/** Gives a table, and waits until it has been read. */
export async function giveTable(page, name, contents) {
  await give(page, name, contents);
  await textOf(page, "file-name").toBe(name);
  await textOf(page, "reading").toMatch(/measured value/);
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), part(page, button).click()]);
  return readFileSync(await download.path());
}

const cellsOf = (csv) =>
  String(csv)
    .trim()
    .split("\n")
    .map((line) => line.split(","));

/** The downloaded result's rows, without its header. */
export const downloadedRows = async (page) =>
  cellsOf(await downloaded(page, "save-forecast")).slice(1);

export const shownRows = (page) =>
  part(page, "numbers")
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** The values that the chart shows when the pointer is at its left or its right edge. */
export async function valuesAt(page, edge) {
  const chart = part(page, "series");
  const { width } = await chart.boundingBox();
  await chart.hover({ position: { x: edge === "left" ? 1 : width - 2, y: 150 } });
  return (await chart.locator(".tip li").allTextContents()).join("; ");
}

/** The download's rows of a subject are those of the table of numbers, and end as the chart does. */
export async function expectChartInDownload(page, subject) {
  const all = await downloadedRows(page);
  const round = (cell) => String(Number(Number(cell).toPrecision(5)));
  const own = all
    .filter(([id]) => id === subject)
    .map(([, time, ...values]) => [time, ...values.map(round)]);
  expect(own).toEqual(await shownRows(page));
  const [, mean, lower, upper] = own.at(-1);
  expect(await valuesAt(page, "right")).toMatch(
    new RegExp(`: ${mean}; \\d+% band: ${lower} to ${upper}$`),
  );
  return all;
}

/** Runs the page's JavaScript and its commands beside these files and its downloads, as a visitor would. */
export async function expectRecipesToAgree(page, files = {}) {
  const result = String(await downloaded(page, "save-forecast"));
  await part(page, "needs").evaluate((needs) => (needs.closest("details").open = true));
  const [script, command, refit] = await Promise.all(
    ["script", "command", "refit"].map((name) => part(page, name).textContent()),
  );
  const all = {
    ...files,
    "same.mjs": script.replace('"driftline"', JSON.stringify(join(root, "wasm/dist/index.js"))),
    "model.safetensors": await downloaded(page, "save-model"),
    ...((await part(page, "save-table").isVisible()) && {
      "table.csv": await downloaded(page, "save-table"),
    }),
  };
  const { folder, remove } = scratch();
  onTestFinished(remove);
  for (const [name, contents] of Object.entries(all)) writeFileSync(join(folder, name), contents);
  const env = { PATH: `${join(root, "build/native")}:${process.env.PATH}` };
  await run(
    "sh",
    ["-ec", `node same.mjs > js.csv; { ${command}\n${refit}\n} > log 2>&1 || { cat log; exit 1; }`],
    { cwd: folder, env },
  );
  const [js, native] = ["js.csv", command.match(/--(?:out|rows) (\S+)/)[1]].map((name) =>
    readFileSync(join(folder, name), "utf8"),
  );
  expect(js.trim()).toBe(result.trim());
  // Another instruction set rounds differently.
  const near = (cell) => (isNaN(cell) ? cell : expect.closeTo(Number(cell), 2));
  const numbers = cellsOf(native).map((row) =>
    row.map((cell) => (isNaN(cell) ? cell : Number(cell))),
  );
  expect(numbers).toEqual(cellsOf(result).map((row) => row.map(near)));
}
