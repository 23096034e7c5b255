import puppeteer from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { onPath } from "../../scripts/tools.mjs";
import { figures } from "../support.mjs";
import { serveSite } from "./site.mjs";

// Playwright drives only its own build of Firefox; Puppeteer drives the system's.
const executablePath = process.env.DRIFTLINE_FIREFOX ?? onPath("firefox-esr", "firefox");

test.skipIf(!executablePath)("each view trains in Firefox, under a strict policy", async () => {
  const server = await serveSite({
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  });
  onTestFinished(server.close);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const text = (name) => page.$eval(`[data-part="${name}"]`, (element) => element.textContent);
  const train = async (hash, ready) => {
    await page.goto(`${server.url}#view=${hash}`);
    await page.waitForSelector(`[data-view=${hash.split("&")[0]}][aria-current]`);
    await page.waitForSelector(`[data-part="${ready}"] canvas`, { timeout: 120_000 });
    await page.locator('[data-part="train"]').click();
    await page.waitForSelector('[data-state="done"], main .alert:not(:empty)', {
      timeout: 120_000,
    });
    expect(
      await page.$$eval("main .alert", (all) => all.map((alert) => alert.textContent).join("")),
    ).toBe("");
  };
  for (const [hash, picture] of [
    ["pendulum", "stage"],
    ["paths", "charts"],
    ["populations", "particles"],
  ]) {
    await train(`${hash}&steps=5&at=20`, picture);
    expect((await figures(page))[0]).toBeGreaterThan(0);
  }
  await train("data&model=linear", "series");
  const numbers = await text("numbers");
  expect(numbers).toMatch(/level_upper48\d/);
  await page.reload();
  await page.waitForSelector('[data-part="numbers"] td', { timeout: 120_000 });
  expect(await text("numbers")).toBe(numbers);
  expect(errors).toEqual([]);
});
