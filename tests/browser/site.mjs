// Opens the built site, from a sub-folder of a file server, and watches for what must never happen.
import { join } from "node:path";
import axe from "axe-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { root } from "../../scripts/tools.mjs";
import { ISOLATION, launchChromium, part, serve } from "../support.mjs";

export const serveSite = (headers) =>
  serve(join(root, "web/dist"), { at: "/some/folder/", headers });

/**
 * Returns the function that opens a page. Pages are still unless a test asks for motion. The first
 * download that matches `failOnce` fails.
 */
export function useSite(headers = ISOLATION) {
  let server, browser, faults;
  beforeAll(async () => {
    [server, browser] = await Promise.all([serveSite(headers), launchChromium()]);
    faults = [];
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  return async (hash, { failOnce, ...options } = {}) => {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(90_000);
    if (failOnce) await context.route(failOnce, (route) => route.abort(), { times: 1 });
    context.on("request", (request) => {
      const url = request.url().replace(/^blob:/, "");
      if (!url.startsWith(new URL(server.url).origin)) faults.push(`requested ${url}`);
    });
    context.on("weberror", (failure) => faults.push(failure.error().stack));
    context.on("console", (message) => {
      if (message.type() === "error" && !failOnce) faults.push(message.text());
    });
    const page = await context.newPage();
    await page.goto(`${server.url}#${hash}`);
    return page;
  };
}

export const textOf = (page, name) => expect.poll(() => part(page, name).textContent());

/** Waits for the training to reach a state, and fails at once if the page shows an error. */
export async function reaches(page, state) {
  await page.waitForSelector(`[data-state="${state}"], [data-part="alert"]:not(:empty)`);
  expect(await part(page, "alert").textContent()).toBe("");
}

export async function trainToEnd(page) {
  await part(page, "train").click();
  await reaches(page, "done");
}

/** Does something that the page asks about first, answers, and returns the question. */
export async function asked(page, act, answer) {
  const question = page.waitForEvent("dialog").then(async (dialog) => {
    await (answer ? dialog.accept() : dialog.dismiss());
    return dialog.message() || dialog.type();
  });
  return (await Promise.all([question, act()]))[0];
}

/** Types into a field and leaves it. */
export async function enter(field, text) {
  await field.fill(text);
  await field.blur();
}

/** What a chart shows, for telling whether it has changed. */
const pixels = (page, name) =>
  part(page, name)
    .locator("canvas")
    .first()
    .evaluate((canvas) => canvas.toDataURL());

/** Does something, and waits for the chart to change. */
export async function expectRedraw(page, name, act) {
  const before = await pixels(page, name);
  await act();
  await expect.poll(async () => (await pixels(page, name)) !== before).toBe(true);
}

/** No axe-core finding and no sideways scrolling: wide and light, then narrow and dark. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [1280, "light"],
    [360, "dark"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await page.waitForFunction(
      (scheme) => document.documentElement.dataset.theme === scheme,
      colorScheme,
    );
    const { violations } = await page.evaluate(() =>
      window.axe.run({ resultTypes: ["violations"] }),
    );
    expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
}
