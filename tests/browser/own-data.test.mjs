// The chart, the numbers, the download and the code samples all answer one request.
import { expect, test } from "vitest";
import { part } from "../support.mjs";
import {
  day,
  downloaded,
  downloadedRows,
  expectChartInDownload,
  expectRecipesToAgree,
  fixture,
  give,
  giveTable,
  MARKUP,
  plants,
  shownRows,
  valuesAt,
} from "./own-data.mjs";
import {
  asked,
  enter,
  expectAccessible,
  expectRedraw,
  textOf,
  trainToEnd,
  useSite,
} from "./site.mjs";

const open = useSite();
const tab = (page, name) => part(page, "jobs").getByRole("button", { name }).click();

test("a table is corrected, trained on, exported, kept over a reload and forgotten", async () => {
  const page = await open("view=data&model=linear");
  await giveTable(page, "-my plants.csv", plants);
  await textOf(page, "reading").toBe("12 paths of 2 coordinates, with 240 measured values.");
  await page.getByLabel("Role of Leaves").selectOption("unused");
  await textOf(page, "reading").toBe("12 paths of 1 coordinate, with 120 measured values.");
  await trainToEnd(page);
  await textOf(page, "chosen").toContain("linear state-space model");
  await textOf(page, "verdict").toMatch(/held out.*beats both baselines/);
  await textOf(page, "held-out").toContain(MARKUP);
  expect(await page.locator("main img").count()).toBe(0);

  await part(page, "subject").fill("p3");
  await textOf(page, "title").toContain("Plant p3");
  const rows = await expectChartInDownload(page, "p3");
  expect(new Set(rows.map(([plant]) => plant)).size).toBe(12);
  // Plant 3 starts at 6, and grows by 1.15 from each visit to the next.
  const [[date, height]] = await shownRows(page);
  expect([date, Number(height)]).toEqual([day(20), expect.closeTo(17.5, 0)]);
  expect(String((await downloaded(page, "save-chart")).subarray(1, 4))).toBe("PNG");

  await enter(page.getByLabel("Hide data after"), day(10));
  await part(page, "level").selectOption("50%");
  await textOf(page, "forecast-remarks").toContain("hidden, in the download too");
  expect((await expectChartInDownload(page, "p3"))[0][1]).toBe(day(12));
  await expectRecipesToAgree(page, { "-my plants.csv": plants });
  await expectAccessible(page);

  const model = await downloaded(page, "save-model");
  await page.reload();
  expect(await downloaded(page, "save-model")).toEqual(model);
  await textOf(page, "reading").toContain("12 paths of 1 coordinate");
  await textOf(page, "status").toBe("Trained earlier");

  await part(page, "paste").click();
  await part(page, "pasted").fill(plants);
  await part(page, "use-pasted").click();
  await textOf(page, "file-name").toBe("Pasted table");
  await asked(page, () => part(page, "forget").click(), true);
  await textOf(page, "file-name").toBe("doses.csv");
  expect(await part(page, "pasted").inputValue()).toBe("");
  const kept = () =>
    new Promise((resolve) => {
      indexedDB.open("driftline").onsuccess = ({ target }) => {
        target.result.transaction("work").objectStore("work").count().onsuccess = (event) =>
          resolve(event.target.result);
      };
    });
  await expect.poll(() => page.evaluate(kept)).toBe(0);

  // Guesses would take these first visits for a snapshot.
  await give(page, "saved.safetensors", model);
  await textOf(page, "notice").toContain("open a table");
  const newcomers = `Plant,Date,${MARKUP}\n${[..."qrstu"].map((id, i) => `${id},${day(0)},${6 + i}\n`).join("")}`;
  await giveTable(page, "new.csv", newcomers);
  await textOf(page, "caveat").toContain("saved model");
  await expectChartInDownload(page, "q");
  await expectRecipesToAgree(page, { "new.csv": newcomers });
});

test("each patient gets their own future, and each table its own order of dates", async () => {
  const page = await open("view=data&model=linear");
  await giveTable(page, "trial_mdy.csv");
  await trainToEnd(page);
  await giveTable(page, "trial_dmy.csv");
  await textOf(page, "title").toContain("N001");
  expect(await valuesAt(page, "left")).toContain("2024-05-01; Measured: 10.15");
  expect((await expectChartInDownload(page, "N001"))[0][1]).toBe("13/05/2024");
  expect(await valuesAt(page, "right")).toContain("2024-05-");

  // In a large table the shown patient is forecast alone, though only others settle the order.
  const [header, ...lines] = String(fixture("trial_dmy.csv")).trim().split("\n");
  const copies = Array.from({ length: 75 }, (_, copy) => lines.map((line) => `${copy}${line}`));
  await giveTable(page, "large.csv", [header, ...copies.flat()].join("\n"));
  await textOf(page, "title").toContain("0N001");
  expect(await expectChartInDownload(page, "0N001")).toHaveLength(
    900 * (await shownRows(page)).length,
  );

  await giveTable(page, "trial_iso.csv");
  await enter(part(page, "ahead"), "2d,400d");
  const rows = await expectChartInDownload(page, "001");
  const visits = String(fixture("trial_iso.csv"))
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const lastVisits = new Map(visits.map(([id, date]) => [id, Date.parse(date)]));
  expect(rows.map(([id, date]) => (Date.parse(date) - lastVisits.get(id)) / 864e5)).toEqual(
    [...lastVisits].flatMap(() => [2, 400]),
  );
  await textOf(page, "saved").toContain("horizon");
  await enter(part(page, "times"), "soon");
  await textOf(page, "forecast-problem").toContain("soon");
});

test("a planned dose moves the forecast, its futures and the chance of crossing a line", async () => {
  const page = await open("view=data&model=linear");
  await textOf(page, "legend").toContain("dose");
  await expectAccessible(page);
  await trainToEnd(page);
  const peak = async () => Math.max(...(await shownRows(page)).map(([, level]) => Number(level)));
  const undosed = await peak();
  await enter(part(page, "line"), "3.5");
  await textOf(page, "finding").toContain("under 1%");

  // The example's levels peak near 3 after a dose of 200.
  await enter(part(page, "amount"), "400");
  await textOf(page, "finding").toContain("over 99%");
  expect(await peak()).toBeGreaterThan(undosed + 3);
  await expectChartInDownload(page, "P001");
  await expectRecipesToAgree(page);

  await enter(part(page, "amount"), "150");
  await expectRedraw(page, "series", () => part(page, "futures").check());
  const futures = String(await downloaded(page, "save-futures"))
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const crossing = new Set(futures.filter((row) => row[3] > 3.5).map(([, draw]) => draw));
  expect(crossing.size).toBeGreaterThan(10);
  await textOf(page, "finding").toContain(`is ${Math.round(crossing.size / 10)}%`);

  // A dose that the table already plans is replaced, not added to.
  const plan = (dose) => `patient,hour,weight,dose\nA,0,70,100\nA,12,70,${dose}\n`;
  await giveTable(page, "large.csv", plan(300));
  const large = await downloadedRows(page);
  await giveTable(page, "small.csv", plan(100));
  expect(await downloadedRows(page)).not.toEqual(large);
  await enter(part(page, "amount"), "300");
  expect(await downloadedRows(page)).toEqual(large);
});

test("gaps are filled, and forecasts are tested on values that training never saw", async () => {
  const page = await open("view=data&model=linear");
  const wave = (i) => 10 + 3 * Math.sin(i / 4);
  const lines = Array.from(
    { length: 60 },
    (_, i) =>
      `a,${i},${i === 30 ? "" : (wave(i) + 0.05 * Math.sin(i * i)).toFixed(3)},${Math.cos(i * i)}`,
  );
  const table = `id,time,"mass, kg",noise\n${lines.join("\n")}`;
  await giveTable(page, "wave.csv", table);
  await page.getByLabel("Role of noise").selectOption("unused");
  await textOf(page, "reading").toContain("1 coordinate");
  await trainToEnd(page);
  expect((await downloadedRows(page))[0][1]).toBe("60");

  await tab(page, "Fill gaps");
  const filled = await expectChartInDownload(page, "a");
  expect(Number(filled.find(([, time]) => time === "30")[2])).toBeCloseTo(wave(30), 0);
  await expectRecipesToAgree(page, { "wave.csv": table });

  await tab(page, "Test");
  await textOf(page, "verdict").toContain("In this test");
  await textOf(page, "command").toContain("cross-validate");
  const [time, value, forecast] = (await shownRows(page)).at(-1).map(Number);
  expect([time, value]).toEqual([59, expect.closeTo(wave(59), 0)]);
  expect(Number((await downloadedRows(page)).at(-1).at(-5))).toBeCloseTo(forecast, 2);
  expect(await valuesAt(page, "right")).toContain(
    `Measured: ${value}; Held-out forecast: ${forecast}`,
  );
});

/** The share of the picture that has the forecast's blue. */
const blueShare = (page) =>
  part(page, "particles")
    .locator("canvas")
    .evaluate((canvas) => {
      const { data } = canvas
        .getContext("2d")
        .getImageData(60, 60, canvas.width - 120, canvas.height - 110);
      let blue = 0;
      for (let i = 0; i < data.length; i += 4)
        if (data[i + 3] > 100 && data[i + 2] > data[i] + 100) blue++;
      return (4 * blue) / data.length;
    });

test("dropped snapshots are forecast at any time", async () => {
  const page = await open("view=data&steps=60");
  await textOf(page, "reading").toContain("paths");
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "fish.csv"));
      return transfer;
    },
    String(fixture("fish.csv")),
  );
  await part(page, "drop").dispatchEvent("drop", { dataTransfer });
  await textOf(page, "reading").toContain("4 snapshots of 2 coordinates");
  await trainToEnd(page);

  // The fish outgrow every observed length, and must stay in the picture.
  await page.getByLabel("Slide the time").press("End");
  await textOf(page, "title").toContain("/2025");
  expect(await blueShare(page)).toBeGreaterThan(0.003);

  await enter(page.locator("#own-moment"), "20/02/2023");
  await textOf(page, "legend").toContain("Observed at 15/01/2023");
  const rows = await downloadedRows(page);
  expect(new Set(rows.map(([date]) => date))).toEqual(new Set(["20/02/2023"]));
  expect(Number((await shownRows(page))[0][1])).toBeCloseTo(Number(rows[0][1]), 2);
  await part(page, "evaluate").click();
  await textOf(page, "verdict").toContain("On this table");
});

test("cells are coloured by their condition or their label, and have fates", async () => {
  const page = await open("view=data&steps=60");
  await part(page, "samples").selectOption("Example: cells");
  await page.getByLabel("Role of arm").selectOption("covariates");
  await textOf(page, "legend").toMatch(/control.*treated/);
  await trainToEnd(page);
  await expectRedraw(page, "particles", () => part(page, "colour").selectOption("type"));
  await textOf(page, "legend").toMatch(/muscle.*nerve.*stem/);

  await tab(page, "Fates");
  await textOf(page, "legend").toContain("likeliest fate");
  const nerves = (await downloadedRows(page)).filter(
    (row) => row[1] === "2" && row.includes("nerve"),
  );
  const staying = nerves.reduce((sum, row) => sum + Number(row.at(-2)), 0) / nerves.length;
  expect(staying).toBeGreaterThan(0.8);
  const shown = (await shownRows(page)).find(([name]) => name === "nerve at 2");
  expect([shown[1], shown[3]]).toEqual([String(nerves.length), `${Math.round(100 * staying)}%`]);
  await expectAccessible(page);
});
