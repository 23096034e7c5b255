import { load } from "driftline";
import { expect, test } from "vitest";
import { part } from "../support.mjs";
import { day, downloaded, expectRecipesToAgree, give, MARKUP, plants } from "./own-data.mjs";
import { expectAccessible, expectRedraw, textOf, trainToEnd, useSite } from "./site.mjs";

const open = useSite();

test("a good file is read, corrected, trained on, exported and kept over a reload", async () => {
  const page = await open("view=data&steps=30");
  await give(page, "my plants.csv", plants);
  await textOf(page, "reading").toBe("12 paths of 2 coordinates, with 240 measured values.");
  await page.getByLabel("Role of Leaves").selectOption("unused");
  await textOf(page, "reading").toBe("12 paths of 1 coordinate, with 120 measured values.");
  await trainToEnd(page);
  await textOf(page, "verdict").toMatch(/held out.*baselines/);
  await textOf(page, "held-out").toContain(MARKUP);
  expect(await page.locator("main img").count()).toBe(0);
  await expectRedraw(page, "series", () => part(page, "path").fill("3"));

  const forecast = String(await downloaded(page, "save-forecast"));
  expect(forecast).toMatch(/^Plant,Date,.*height_upper\np0,2024-03-01,/);
  const model = await downloaded(page, "save-model");
  const times = await part(page, "times").getAttribute("placeholder");
  expect(await (await (await load(model)).forecast(plants, { times })).toCsv()).toBe(forecast);
  expect(String((await downloaded(page, "save-chart")).subarray(1, 4))).toBe("PNG");

  await expectRecipesToAgree(page, { "my plants.csv": plants });

  await expectAccessible(page);
  await page.reload();
  expect(await downloaded(page, "save-model")).toEqual(model);
  await textOf(page, "reading").toContain("1 coordinate");
  await part(page, "forget").click();
  await part(page, "reading-card").waitFor({ state: "hidden" });
  const kept = () =>
    new Promise((resolve) => {
      indexedDB.open("driftline").onsuccess = ({ target }) => {
        target.result.transaction("work").objectStore("work").count().onsuccess = (event) =>
          resolve(event.target.result);
      };
    });
  await expect.poll(() => page.evaluate(kept)).toBe(0);

  // A saved model forecasts a new subject from one measurement.
  await give(page, "saved.safetensors", model, "model-file");
  await textOf(page, "notice").toContain("choose a table");
  const newcomer = `Plant,Date,${MARKUP}\nq,${day(0)},6.5\n`;
  await give(page, "new.csv", newcomer);
  await textOf(page, "legend").toContain("90% band");
  await textOf(page, "caveat").toContain("a saved model");
  await expectRecipesToAgree(page, { "new.csv": newcomer, "model.safetensors": model });
});

test("names with commas reach the commands, and the download runs past the latest path", async () => {
  const page = await open("view=data&steps=5");
  const rows = Array.from(
    { length: 60 },
    (_, i) => `b${i % 6},${Math.floor(i / 6)},${Math.sin(i)},${Math.cos(i)}`,
  );
  const table = `id,time,"mass, kg",noise\na,0,1,1\n${rows.join("\n")}`;
  await give(page, "-odd.csv", table);
  await page.getByLabel("Role of noise").selectOption("unused");
  await textOf(page, "reading").toContain("1 coordinate");
  await trainToEnd(page);
  const [, stop] = (await part(page, "times").getAttribute("placeholder")).split(":");
  expect(Number(stop)).toBeGreaterThan(9); // path a, which is shown, ends at 0
  await expectRecipesToAgree(page, { "-odd.csv": table });

  await part(page, "path").fill("99");
  await textOf(page, "path-name").toBe("b5 (of 7)");
});

test("bad files are explained, and leave the page usable", async () => {
  const page = await open("view=data&steps=5");
  await give(page, "words.txt", "Dear reader,\nthis is no table.\n");
  await textOf(page, "problem").toMatch(/\w/);
  expect(await part(page, "train").isVisible()).toBe(false);
  await give(page, "broken.safetensors", "not a model", "model-file");
  await textOf(page, "alert").toMatch(/model/i);

  const rows = Array.from(
    { length: 200 },
    (_, t) => `${t},${t % 9 === 4 ? -999 : (20 + Math.sin(t)).toFixed(3)}`,
  );
  await page.getByText("Paste a table").click();
  await part(page, "pasted").fill(`time,warmth\n${rows.join("\n")}`);
  await part(page, "use-pasted").click();
  await textOf(page, "problem").toContain("-999");
  await page.getByLabel("Codes for missing").fill("-999");
  await page.keyboard.press("Enter");
  await textOf(page, "reading").toContain("178 measured values");
  await trainToEnd(page);
  await part(page, "times").fill("soon");
  await part(page, "save-forecast").click();
  await textOf(page, "export-problem").toContain("soon");
});

test("a training's refusal is in sight on a phone", async () => {
  const page = await open("view=data&horizon=-3", { viewport: { width: 360, height: 500 } });
  await give(page, "plants.csv", plants);
  await part(page, "train").click();
  await textOf(page, "alert").toContain("“Horizon”");
  const { y, height } = await part(page, "alert").boundingBox();
  expect([y >= 0, y + height <= 500]).toEqual([true, true]);
});

test("dropped snapshots with dates are forecast, and a sample replaces them", async () => {
  const page = await open("view=data&steps=20");
  const rows = Array.from(
    { length: 180 },
    (_, i) => `${day(i % 3)},${(i % 3) + Math.sin(i * i)},${Math.cos(7 * i)}`,
  );
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "cells.csv"));
      return transfer;
    },
    `date,size,glow\n${rows.join("\n")}`,
  );
  await part(page, "drop").dispatchEvent("drop", { dataTransfer });
  await textOf(page, "reading").toContain("3 snapshots of 2 coordinates");
  await trainToEnd(page);
  await textOf(page, "legend").toContain("Forecast from the snapshot before");
  await expectRedraw(page, "particles", () => part(page, "snapshot").fill("3"));
  await textOf(page, "snapshot-text").toMatch(/^2024-03-03.*ahead/);
  await part(page, "evaluate").click();
  await textOf(page, "verdict").toContain("On this table");
  expect(String(await downloaded(page, "save-forecast"))).toMatch(/^date,size,glow\n2024-03-01/);

  for (const [sample, reading] of [
    ["Drug levels", "150 paths"],
    ["chaotic", "1 path of 3"],
    ["population", "5 snapshots"],
  ]) {
    await page.getByRole("button", { name: sample }).click();
    await textOf(page, "reading").toContain(reading);
    await textOf(page, "notice").toContain("does not suit this table");
  }
});

test("messages name the page's controls, which then settle them", async () => {
  const page = await open("view=data");
  await give(page, "log.csv", Buffer.from("time,\xb0C\n0845,1\n1130,2\n1410,4", "latin1"));
  await textOf(page, "problem").toContain("“Encoding: windows-1252”");
  await part(page, "reading-card").getByText("More").click();
  const set = async (label, value) => {
    await page.getByLabel(label).fill(value);
    await page.getByLabel(label).blur();
  };
  await set("Encoding", "windows-1252");
  await textOf(page, "problem").toContain("“Time format: %H%M”");
  await set("Time format", "%H%M");
  await textOf(page, "reading").toBe("1 path of 1 coordinate, with 3 measured values.");
  await textOf(page, "columns").toContain("°C");
});
