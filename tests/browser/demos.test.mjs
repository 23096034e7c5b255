import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { root } from "../../scripts/tools.mjs";
import { figures, part } from "../support.mjs";
import {
  asked,
  expectAccessible,
  expectRedraw,
  reaches,
  textOf,
  trainToEnd,
  useSite,
} from "./site.mjs";

const open = useSite();
const settings = (page) =>
  Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

async function drag(page, name, from, to) {
  await part(page, name).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await part(page, name).boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 2 });
  await page.mouse.up();
}

test("the first view is under 750 kB gzipped", async () => {
  const page = await open("");
  await part(page, "charts").locator("canvas").first().waitFor();
  const urls = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  const files = new Set(["index.html", ...urls.map((url) => url.split("/some/folder/")[1])]);
  expect([...files].join()).toContain(".wasm");
  const sizes = [...files].map(
    (file) => gzipSync(readFileSync(join(root, "web/dist", file))).length,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(750_000);
});

test("the theme button changes the colours of the page and its pictures, for good", async () => {
  const page = await open("view=pendulum&angle=180", { colorScheme: "light" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await part(page, "charts").locator("canvas").first().waitFor();
  expect(await background()).toBe("rgb(245, 245, 241)");
  await expectRedraw(page, "stage", () => page.getByLabel("Dark theme").click());
  expect(await background()).toBe("rgb(16, 20, 25)");
  await page.reload();
  await expect.poll(background).toBe("rgb(16, 20, 25)");
});

test("a finger scrolls the page over each picture, and changes a setting only sideways", async () => {
  const page = await open("", {
    hasTouch: true,
    isMobile: true,
    viewport: { width: 390, height: 600 },
  });
  const session = await page.context().newCDPSession(page);
  const swipe = async (name, across, down) => {
    await part(page, name).locator("canvas").first().waitFor();
    await part(page, name).evaluate((picture) => picture.scrollIntoView({ block: "center" }));
    const before = await page.evaluate(() => scrollY);
    for (let i = 0; i <= 5; i++) {
      const touchPoints = [{ x: 150 + (across * i) / 5, y: 280 + (down * i) / 5 }];
      await session.send("Input.dispatchTouchEvent", {
        type: i ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    return expect.poll(async () => before - (await page.evaluate(() => scrollY)));
  };
  for (const [hash, name, setting] of [
    ["pendulum&angle=190", "stage", "angle"],
    ["paths&at=50", "charts", "at"],
    ["populations", "particles"],
    ["data", "series"],
  ]) {
    await page.goto(page.url().replace(/#.*/, `#view=${hash}`));
    await page.locator(`[data-view=${hash.split("&")[0]}][aria-current]`).waitFor();
    const before = settings(page);
    if (setting) {
      await swipe(name, 100, 0);
      await expect.poll(() => settings(page)[setting]).not.toBe(before[setting]);
    }
    const dragged = settings(page);
    await (await swipe(name, 3, 120)).toBeGreaterThan(50);
    expect(settings(page)).toEqual(dragged);
  }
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
  expect(await page.locator("[name=steps]").isVisible()).toBe(true);
  // The second button says "Pause" by then, while the data is prepared.
  await page.evaluate(() =>
    ["step", "train"].forEach((name) => document.querySelector(`[data-part=${name}]`).click()),
  );
  await textOf(page, "status").toBe("Paused at step 0 of 100,000");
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
  await textOf(page, "winner").toMatch(
    switched < standard ? /^Your variant|same/ : /^Standard|same/,
  );
});

test("compared methods are paused at the same step, and a link asks before it discards them", async () => {
  const page = await open("view=paths&method=compare&skipping=false&feedback=false&steps=100000");
  await part(page, "train").click();
  await textOf(page, "status").toMatch(/^Step \d\d/);
  await part(page, "train").click();
  await reaches(page, "paused");
  const [one, twin] = await figures(page);
  expect(one).toBeGreaterThan(0);
  expect(one).toBe(twin);

  const follow = () => page.getByRole("link", { name: "BS-HighFreq" }).click();
  await asked(page, follow, false);
  await textOf(page, "status").toMatch(/^Paused/);
  await asked(page, follow, true);
  await expect.poll(() => settings(page).system).toBe("gbm-frequent");
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

/** The constant and the coefficient of its own coordinate, in a coordinate's affine drift. */
async function coefficients(page, name) {
  const line = await part(page, "formula").getByText(`d${name}/dt`).textContent();
  const sum = line.split("=")[1].replaceAll("−", "-").replaceAll(" ", "");
  return [parseFloat(sum), parseFloat(sum.match(new RegExp(`[-+][\\d.]+(?=${name})`)))];
}

const within = (value, margin) => expect.toSatisfy((found) => Math.abs(found - value) < margin);

test("the equation of stochastic paths is learned, and shown beside the true one", async () => {
  const page = await open("view=paths&system=ou&method=equation");
  await trainToEnd(page);
  await textOf(page, "true-formula").toContain("dx/dt = 8 − 2 x");
  expect(await coefficients(page, "x")).toEqual([within(8, 0.5), within(-2, 0.2)]);
  await textOf(page, "legend").toContain("Sampled futures");
});

test("stochastic paths learn the exact mean, and known-until can be dragged", async () => {
  const page = await open("view=paths&system=ou&steps=120");
  await trainToEnd(page);
  expect((await figures(page))[0]).toBeLessThan(0.1); // holding the first value scores 3.4
  await textOf(page, "legend").toContain("Sampled futures");
  await expectRedraw(page, "charts", () => drag(page, "charts", [0.3, 0.5], [0.9, 0.5]));
  expect(Number(settings(page).at)).toBeGreaterThan(80);
  await expectAccessible(page);

  for (const index of [0, 1, 2, 4, 5, 6, 7, 8]) {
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
  await textOf(page, "family").toContain("An affine drift");
  await textOf(page, "formula").toContain("noise of x1 = 1.00");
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
  expect(await coefficients(page, "x1")).toEqual([within(12, 3), within(-4, 1)]);
  expect(await coefficients(page, "x2")).toEqual([within(12, 3), within(-1, 0.4)]);

  await show("system=growing&steps=40");
  await expect.poll(() => part(page, "marks").locator(".trained").count()).toBe(4);
  await trainToEnd(page);
  await textOf(page, "formula").toMatch(/extra growth of the right well = 0\.[2-7]/);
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
