import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { root } from "../../scripts/tools.mjs";
import { figures, part } from "../support.mjs";
import { expectAccessible, expectRedraw, reaches, textOf, trainToEnd, useSite } from "./site.mjs";

const open = useSite();
const settings = (page) =>
  Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

async function drag(page, name, from, to) {
  const { x, y, width, height } = await part(page, name).boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 2 });
  await page.mouse.up();
}

test("the whole site is under 800 kB gzipped", () => {
  const files = readdirSync(join(root, "web/dist"), { recursive: true, withFileTypes: true });
  const sizes = files
    .filter((file) => file.isFile())
    .map((file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(800_000);
});

test("the pendulum swings unasked, unless motion is unwelcome", async () => {
  const page = await open("", { reducedMotion: "no-preference" });
  await part(page, "charts").locator("canvas").first().waitFor();
  await expectRedraw(page, "stage", () => {});
  const sweep = (await open("")).getByLabel("Animate");
  for (const pressed of ["false", "true", "false", "true"]) {
    expect(await sweep.getAttribute("aria-pressed")).toBe(pressed);
    await sweep.click();
  }
});

test("the pendulum steps, trains, pauses, follows a drag and resets", async () => {
  const page = await open("view=pendulum&steps=100000");
  await part(page, "step").click();
  await textOf(page, "status").toBe("Paused at step 1 of 100,000");
  await expect.poll(async () => (await figures(page))[0]).toBeGreaterThan(1);
  const [untrained] = await figures(page);

  await part(page, "train").press("Enter");
  await textOf(page, "status").toMatch(/about \d+ (s|min) left/);
  await expect.poll(async () => (await figures(page))[0]).toBeLessThan(0.7 * untrained);
  await part(page, "train").click();
  await reaches(page, "paused");

  await expectRedraw(page, "charts", () => drag(page, "stage", [0.5, 0.1], [0.55, 0.1]));
  expect(Number(settings(page).angle)).toBeLessThan(175);
  expect(await part(page, "train").textContent()).toBe("Resume");
  await expectAccessible(page);

  await part(page, "reset").click();
  await reaches(page, "idle");
  expect(await figures(page)).toEqual([NaN]);
});

test("the comparison trains the standard method beside the switched one", async () => {
  const page = await open("view=pendulum&steps=10");
  await page.getByLabel("Method").selectOption("compare");
  await page.getByLabel("Output feedback").uncheck();
  expect(settings(page)).toEqual({
    view: "pendulum",
    method: "compare",
    feedback: "false",
    steps: "10",
  });
  await textOf(page, "figures").toMatch(/\(N-IIS\).*Standard/);
  await trainToEnd(page);
  const [switched, standard] = await figures(page);
  expect(Math.min(switched, standard)).toBeGreaterThan(0);
  expect(switched).not.toBe(standard);
});

test("stochastic paths learn the exact mean, and known-until can be dragged", async () => {
  const page = await open("view=paths&system=ou&steps=120");
  await trainToEnd(page);
  expect((await figures(page))[0]).toBeLessThan(0.1); // holding the first value scores 3.4
  await expectRedraw(page, "charts", () => drag(page, "charts", [0.3, 0.5], [0.9, 0.5]));
  expect(Number(settings(page).at)).toBeGreaterThan(80);
  await expectAccessible(page);

  for (const index of [0, 1, 2, 4, 5, 6]) {
    await expectRedraw(page, "charts", () => page.getByLabel("System").selectOption({ index }));
    await reaches(page, "idle");
  }
});

test("populations learn by either method, and mark their times", async () => {
  const page = await open("view=populations&system=linear&drift=affine&steps=150");
  await trainToEnd(page);
  const [distance, floor] = await figures(page);
  expect(distance).toBeGreaterThan(floor / 2);
  expect(distance).toBeLessThan(2); // an unmoved population scores about 6
  await textOf(page, "formula").toContain("x1");
  await expectRedraw(page, "particles", () => page.getByLabel("Time", { exact: true }).fill("10"));
  await textOf(page, "playhead").toContain("0.20, trained");
  await expectAccessible(page);

  const show = async (settings) => {
    await page.goto(page.url().replace(/#.*/, `#view=populations&${settings}`));
    await reaches(page, "idle");
  };
  await show("system=linear&method=weak-form&drift=affine&steps=400");
  await trainToEnd(page);
  const [weak] = await figures(page);
  expect(weak).toBeLessThan(2);
  expect(weak).not.toBe(distance); // It is not the first method's model.

  await show("system=mixture");
  await expect.poll(() => part(page, "marks").locator(".trained").count()).toBe(4);
});

test("a mangled URL falls back to the defaults, and a good one is restored", async () => {
  const page = await open(
    "view=%zz&seed=-4&effort=<b>&angle=999&steps=1.5&at=x&skipping=2&method=compare",
  );
  await expect.poll(() => settings(page)).toEqual({ view: "pendulum", method: "compare" });
  await page.getByRole("link", { name: "Stochastic paths" }).click();
  await page.getByLabel("System").selectOption("fbm");
  await page.reload();
  expect(await page.getByLabel("System").inputValue()).toBe("fbm");
  await page.goBack();
  await expect.poll(() => page.title()).toContain("Pendulum");
  expect(await page.getByLabel("Method").inputValue()).toBe("compare");
});
