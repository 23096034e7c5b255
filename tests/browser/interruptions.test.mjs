// Whatever a visitor does next, their work is kept and no result passes for another's.
import { expect, test } from "vitest";
import { figures, part } from "../support.mjs";
import { downloaded, give, plants } from "./own-data.mjs";
import { reaches, textOf, trainToEnd, useSite } from "./site.mjs";

const open = useSite();
const fewerPlants = plants.split("\r\n").slice(0, 81).join("\n");

async function withPlants(steps) {
  const page = await open(`view=data&steps=${steps}`);
  await give(page, "plants.csv", plants);
  await textOf(page, "reading").toContain("12 paths");
  return page;
}

async function startTraining(page) {
  await part(page, "train").click();
  await textOf(page, "status").toMatch(/^Step [1-9]/);
  await textOf(page, "legend").toContain("90% band");
}

async function setSteps(page, steps) {
  await part(page, "training-card").getByText("More").click();
  await page.getByLabel("Training steps").fill(String(steps));
  await page.keyboard.press("Enter");
}

test("a file that cannot be read costs neither the table nor the training", async () => {
  const page = await withPlants(1000000);
  await page.getByLabel("Role of Leaves").selectOption("unused");
  await textOf(page, "reading").toContain("1 coordinate");
  await startTraining(page);
  await give(page, "letter.txt", "Dear reader,\nthis is no table.\n");
  await textOf(page, "problem").toMatch(/\w/);
  for (const card of ["training-card", "forecast-card", "export-card"]) {
    expect(await part(page, card).isVisible()).toBe(false);
  }
  await page.getByRole("button", { name: "Go back to plants.csv" }).click();
  await textOf(page, "reading").toContain("1 coordinate");
  await textOf(page, "status").toMatch(/^Paused at step [1-9]/);
  const model = await downloaded(page, "save-model");

  await give(page, "empty.csv", "");
  await textOf(page, "problem").toContain("empty");
  await page.reload();
  await textOf(page, "reading").toContain("12 paths of 1 coordinate");
  await textOf(page, "caveat").toContain("unfinished");
  expect(await downloaded(page, "save-model")).toEqual(model);
});

test("a second file ends a training, whose model is kept under the first file's name", async () => {
  const page = await withPlants(1000000);
  await startTraining(page);
  await give(page, "fewer.csv", fewerPlants);
  await textOf(page, "reading").toContain("8 paths");
  await reaches(page, "idle");
  await textOf(page, "caveat").toContain("trained earlier, on “plants.csv”");
  await textOf(page, "script").toContain("await load(");
});

test("scores and code are shown only for the table and the settings that they came from", async () => {
  const page = await withPlants(10);
  await trainToEnd(page);
  await textOf(page, "verdict").toContain("held out");
  expect(await part(page, "caveat").textContent()).toBe("");
  await page.getByLabel("Effort").selectOption("standard");
  await textOf(page, "caveat").toContain("other settings");
  await textOf(page, "command").not.toContain("driftline fit");
  await page.getByLabel("Effort").selectOption("quick");
  await textOf(page, "command").toContain("driftline fit");

  await part(page, "evaluate").click();
  await textOf(page, "verdict").toContain("On this table");
  await give(page, "plants.csv", fewerPlants);
  await textOf(page, "caveat").toContain("trained earlier");
  await textOf(page, "verdict").toBe("");
});

test("a finished model outlives a later training, which is not dropped unasked", async () => {
  const page = await withPlants(10);
  await trainToEnd(page);
  const finished = await downloaded(page, "save-model");
  await setSteps(page, 1000000);
  await startTraining(page);
  await part(page, "export-card").waitFor({ state: "hidden" });
  await textOf(page, "verdict").toBe("");

  const refuse = async (act) => {
    const [dialog] = await Promise.all([page.waitForEvent("dialog"), act()]);
    await dialog.dismiss();
    return dialog.type();
  };
  expect(await refuse(() => give(page, "fewer.csv", fewerPlants))).toBe("confirm");
  await textOf(page, "reading").toContain("12 paths");
  await textOf(page, "caveat").toContain("unfinished");
  expect(await refuse(() => give(page, "old.safetensors", finished))).toBe("confirm");
  expect(await downloaded(page, "save-model")).not.toEqual(finished);
  expect(await refuse(() => page.evaluate(() => void setTimeout(() => location.reload())))).toBe(
    "beforeunload",
  );

  await part(page, "reset").click();
  await textOf(page, "caveat").toContain("other settings");
  expect(await downloaded(page, "save-model")).toEqual(finished);
});

test("a training survives another view, the logo, and a setting that is refused", async () => {
  const page = await open("view=pendulum&steps=100000&seed=7");
  await part(page, "step").click();
  await expect.poll(async () => (await figures(page))[0]).toBeGreaterThan(0);
  await page.getByRole("link", { name: "Stochastic paths" }).click();
  await reaches(page, "idle");
  await page.getByRole("link", { name: "Driftline", exact: true }).click();
  await reaches(page, "paused");

  await page.getByText("More", { exact: true }).click();
  await page.getByLabel("Seed").fill("-1");
  await page.keyboard.press("Enter");
  await textOf(page, "alert").toMatch(/^Seed: ./);
  expect(await page.getByLabel("Seed").inputValue()).toBe("7");
  await textOf(page, "status").toBe("Paused at step 1 of 100,000");
});
