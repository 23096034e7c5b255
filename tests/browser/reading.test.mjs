// How tables come into the page, and how their reading is corrected.
import { expect, test } from "vitest";
import { part } from "../support.mjs";
import { give, giveTable, plants, valuesAt } from "./own-data.mjs";
import { enter, textOf, useSite } from "./site.mjs";

const open = useSite();

test("each role does what its control says", async () => {
  const page = await open("view=data");
  const role = (name) => page.getByLabel(`Role of ${name}`, { exact: true });
  const shows = (name) =>
    expect.poll(() => role(name).evaluate((select) => select.selectedOptions[0].text));
  await giveTable(page, "plants.csv", plants);
  await role("Leaves").selectOption("unused");
  await textOf(page, "reading").toContain("1 coordinate");
  await role("Leaves").selectOption("");
  await shows("Leaves").toBe("Auto: Forecast");
  await role("Plant").selectOption("unused");
  await textOf(page, "reading").toContain("10 snapshots");
  await shows("Plant").toBe("Not used");

  const long = Array.from(
    { length: 36 },
    (_, i) => `s${i % 3},${Math.floor(i / 6)},${i % 6 < 3 ? "x" : "y"},${Math.sin(i)}`,
  );
  await giveTable(page, "long.csv", `id,time,variable,value\n${long.join("\n")}`);
  await role("y").selectOption("unused");
  await textOf(page, "reading").toContain("3 paths of 1 coordinate");
  await shows("y").toBe("Not used");

  const hours = Array.from(
    { length: 12 },
    (_, i) => `2024-03-0${1 + (i >> 2)},${10 + (i % 4)}:30,${Math.sin(i)}`,
  );
  await give(page, "hours.csv", `on,at,x\n${hours.join("\n")}`);
  for (const name of ["on", "at"]) await role(name).selectOption("time");
  await textOf(page, "reading").toContain("1 path of 1 coordinate, with 12");
  await expect.poll(() => valuesAt(page, "right")).toContain("2024-03-03 13:30");
  for (const name of ["on", "at"]) await shows(name).toBe("Time");
});

test("a file that is no table is explained, and the last table is a click away", async () => {
  const page = await open("view=data");
  await giveTable(page, "plants.csv", plants);
  for (const [name, contents, where, cause] of [
    [
      "a.png",
      Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"),
      "problem",
      "not a text table",
    ],
    ["b.json", '[{"time": 1, "x": 2}]', "alert", "is JSON"],
    ["c.csv", "1,2,3\n2,3.5,4\n3,4.2,5\n", "problem", "no header"],
    ["d.xlsx", "not a workbook", "alert", "Excel workbook"],
    ["e.safetensors", "not a model", "alert", "model"],
    ["f.csv", "time,x\n1,2\n", "problem", "two times"],
  ]) {
    await give(page, name, contents);
    await textOf(page, where).toContain(cause);
  }
  expect(await part(page, "train").isVisible()).toBe(false);
  await page.getByRole("button", { name: "Go back to plants.csv" }).click();
  await textOf(page, "reading").toContain("12 paths");

  for (const [example, reading] of [
    ["visits", "1 path of 1"],
    ["chaos", "1 path of 3"],
    ["cells", "4 snapshots"],
  ]) {
    await part(page, "samples").selectOption(`Example: ${example}`);
    await textOf(page, "reading").toContain(reading);
  }
});

test("messages name the page's controls, which then settle them", async () => {
  const page = await open("view=data");
  await give(page, "log.csv", Buffer.from("time,\xb0C\n0845,1\n1130,2\n1410,4", "latin1"));
  await textOf(page, "problem").toContain("“Encoding: windows-1252”");
  await enter(page.getByLabel("Encoding"), "windows-1252");
  await textOf(page, "problem").toContain("“Time format: %H%M”");
  await enter(page.getByLabel("Time format"), "%H%M");
  await textOf(page, "reading").toBe("1 path of 1 coordinate, with 3 measured values.");
  await textOf(page, "columns").toContain("°C");
});

test("a workbook's sheets open, with their dates, clocks and ids", async () => {
  const page = await open("view=data");
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await giveTable(page, "plants.csv", plants);
  expect(fetched.join()).not.toContain("workbook");
  await give(page, "tanks.xlsx");
  await page.getByLabel("Role of Tank").selectOption("id");
  expect(fetched.join()).toContain("workbook");
  await textOf(page, "title").toBe("Depth, m of Tank 007");
  expect(await valuesAt(page, "left")).toBe("Date 2024-05-01; Measured: 1.825");
  await part(page, "sheet").selectOption("Log");
  await textOf(page, "title").toBe("Warmth");
  expect(await valuesAt(page, "left")).toBe("Time 8:20; Measured: 20");
});

test("a refused horizon is in sight on a phone, and the next table starts afresh", async () => {
  const page = await open("view=data&horizon=-3", { viewport: { width: 360, height: 500 } });
  await giveTable(page, "plants.csv", plants);
  await part(page, "train").click();
  await textOf(page, "alert").toContain("“Horizon”");
  const { y, height } = await part(page, "alert").boundingBox();
  expect([y >= 0, y + height <= 500]).toEqual([true, true]);
  await giveTable(page, "trial_dmy.csv");
  expect(await page.getByLabel("Horizon").inputValue()).toBe("");
});
