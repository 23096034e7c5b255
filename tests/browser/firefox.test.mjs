import puppeteer from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { onPath } from "../../scripts/tools.mjs";
import { figures } from "../support.mjs";
import { serveSite } from "./site.mjs";

// Playwright drives only its own build of Firefox; Puppeteer drives the system's.
const executablePath = process.env.DRIFTLINE_FIREFOX ?? onPath("firefox-esr", "firefox");

test.skipIf(!executablePath)("the pendulum trains in Firefox, under a strict policy", async () => {
  const server = await serveSite({
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  });
  onTestFinished(server.close);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`${server.url}#view=pendulum&steps=20&at=50`);
  await page.locator('[data-part="train"]').click();
  await page.waitForSelector('[data-state="done"], .alert:not(:empty)', { timeout: 120_000 });
  expect(await page.$eval('[data-part="alert"]', (alert) => alert.textContent)).toBe("");
  expect((await figures(page))[0]).toBeGreaterThan(0);
  expect(await page.$$("canvas")).toHaveLength(6);
  expect(errors).toEqual([]);
});
