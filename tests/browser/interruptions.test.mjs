// Whatever a visitor does next, their work is kept and no result passes for another's.
import { expect, test } from "vitest";
import { figures, part } from "../support.mjs";
import { downloaded, give, giveTable, plants } from "./own-data.mjs";
import { asked, enter, reaches, textOf, trainToEnd, useSite } from "./site.mjs";

const open = useSite();
const fewerPlants = plants.split("\r\n").slice(0, 81).join("\n");

async function withPlants(steps) {
  const page = await open(`view=data&model=jump-ode&steps=${steps}`);
  await giveTable(page, "plants.csv", plants);
  return page;
}

test("another file pauses a training, whose model is kept whether or not it can be read", async () => {
  const page = await withPlants(1000000);
  await part(page, "train").click();
  await textOf(page, "legend").toContain("90% band");
  await give(page, "empty.csv", "");
  await textOf(page, "problem").toContain("empty");
  for (const card of ["training-card", "forecast-card", "export-card"]) {
    expect(await part(page, card).isVisible()).toBe(false);
  }
  await page.getByRole("button", { name: "Go back to plants.csv" }).click();
  await textOf(page, "status").toMatch(/^Paused at step [1-9]/);
  await textOf(page, "caveat").toContain("unfinished");
  const model = await downloaded(page, "save-model");

  await giveTable(page, "fewer.csv", fewerPlants);
  await page.reload();
  await textOf(page, "caveat").toContain("trained earlier, on “plants.csv”");
  await textOf(page, "verdict").toBe("");
  expect(await downloaded(page, "save-model")).toEqual(model);
  await page.getByRole("button", { name: "Go back to plants.csv" }).click();
  await textOf(page, "reading").toContain("12 paths");
});

test("neither a model nor a training is replaced without a question", async () => {
  const page = await withPlants(10);
  await trainToEnd(page);
  const finished = await downloaded(page, "save-model");
  const train = () => part(page, "train").click();
  const load = () => give(page, "old.safetensors", finished);
  expect(await asked(page, load, false)).toContain("trained on “plants.csv”");
  expect(await asked(page, train, false)).toContain("will replace");
  await textOf(page, "verdict").toContain("held out");
  await enter(page.getByLabel("Training steps"), "1000000");
  await textOf(page, "caveat").toContain("other settings");

  await asked(page, train, true);
  await textOf(page, "status").toMatch(/^Step [1-9]/);
  await part(page, "export-card").waitFor({ state: "hidden" });
  expect(await asked(page, () => give(page, "fewer.csv", fewerPlants), false)).toContain(
    "will be lost",
  );
  await textOf(page, "caveat").toContain("unfinished");
  await textOf(page, "reading").toContain("12 paths");
  expect(await downloaded(page, "save-model")).not.toEqual(finished);
  const reload = () => page.evaluate(() => void setTimeout(() => location.reload()));
  expect(await asked(page, reload, false)).toBe("beforeunload");

  await part(page, "reset").click();
  await textOf(page, "caveat").toContain("other settings");
  expect(await downloaded(page, "save-model")).toEqual(finished);
});

test("each tab keeps its own work, and a new tab takes up that of a closed one", async () => {
  const first = await withPlants(10);
  await trainToEnd(first);
  const model = await downloaded(first, "save-model");
  const url = first.url();
  const newTab = async () => {
    const page = await first.context().newPage();
    await page.goto(url);
    return page;
  };
  const second = await newTab();
  await giveTable(second, "trial_dmy.csv");
  await asked(second, () => trainToEnd(second), true);
  await first.getByLabel("Role of Leaves").selectOption("unused");
  await textOf(first, "reading").toContain("12 paths of 1 coordinate");
  await Promise.all([first.reload(), second.reload()]);
  await textOf(first, "reading").toContain("12 paths of 1 coordinate, with 120");
  await textOf(second, "title").toBe("Level of Patient N001");

  await asked(second, () => part(second, "forget").click(), true);
  await textOf(second, "file-name").toBe("doses.csv");
  await first.close();
  const third = await newTab();
  await part(third, "undo").click();
  expect(await downloaded(third, "save-model")).toEqual(model);
});

test.each([/\.wasm$/, /worker-.*\.js$/])(
  "after %s fails to download, Train works",
  async (failOnce) => {
    const page = await open("view=populations&drift=affine&steps=5", { failOnce });
    await textOf(page, "alert").toMatch(/load/);
    await trainToEnd(page);
    expect((await figures(page))[0]).toBeGreaterThan(0);
    await textOf(page, "playhead").toMatch(/\d, \w+/);
  },
);

test("after a failed download, a table is read at the next try", async () => {
  const page = await open("view=data", { failOnce: /\.wasm$/ });
  await textOf(page, "alert").toContain("cannot load");
  await part(page, "retry").click();
  await textOf(page, "title").toContain("P001");
});

test("a view that fails to load says so, and loads with the page", async () => {
  const page = await open("view=paths", { failOnce: /paths-.*\.js$/ });
  await page.getByRole("button", { name: "Reload the page" }).click();
  await reaches(page, "idle");
});

test("a training survives another view, the logo, and a setting that is refused", async () => {
  const page = await open("view=pendulum&steps=100000&seed=7");
  await part(page, "step").click();
  await expect.poll(async () => (await figures(page))[0]).toBeGreaterThan(0);
  await page.getByRole("link", { name: "Stochastic paths" }).click();
  await reaches(page, "idle");
  await page.getByRole("link", { name: "Driftline", exact: true }).click();
  await reaches(page, "paused");

  await page.getByLabel("Seed").fill("-1");
  await page.keyboard.press("Enter");
  await textOf(page, "alert").toMatch(/^Seed: ./);
  expect(await page.getByLabel("Seed").inputValue()).toBe("7");
  await textOf(page, "status").toBe("Paused at step 1 of 100,000");
  await enter(page.getByLabel("Seed"), "3");
  await textOf(page, "alert").toBe("");
});
