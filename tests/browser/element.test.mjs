import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/tools.mjs";
import { launchChromium, scratch, serve } from "../support.mjs";

test("a server can import the element", async () => {
  expect((await import("driftline/element")).DriftlineDemo).toBeTypeOf("function");
});

test("the element recovers from a failed download, follows its attributes and can be moved", async () => {
  const { folder, remove } = scratch();
  onTestFinished(remove);
  cpSync(join(root, "wasm/dist"), folder, { recursive: true });
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><title>Demo</title><script type="module" src="element.js"></script>
     <driftline-demo system="ou" steps="1000000"></driftline-demo><aside></aside>`,
  );
  const [server, browser] = await Promise.all([serve(folder), launchChromium()]);
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.route(/\.wasm$/, (route) => route.abort(), { times: 1 });
  await page.goto(server.url);
  const [demo, button] = [page.locator("driftline-demo"), page.getByRole("button")];
  const says = (text) => expect.poll(() => button.textContent()).toBe(text);
  const set = (name, value) =>
    demo.evaluate((demo, pair) => demo.setAttribute(...pair), [name, value]);

  await says("Try again");
  await button.press("Enter");
  await demo.getByText("from the start alone").waitFor();
  expect(await demo.locator("text").allTextContents()).toEqual(
    expect.arrayContaining(["time", "0.2", "3"]),
  );

  // These keys reach the button only if it has kept the focus.
  await page.keyboard.press("Enter");
  await demo.getByText(/Step [1-9]/).waitFor();
  await page.keyboard.press("Enter");
  await says("Resume");
  const step = async () => Number((await demo.locator("span").textContent()).split(" ")[1]);
  const paused = await step();
  await demo.evaluate((demo) => document.querySelector("aside").append(demo));
  await says("Resume");
  await button.click();
  await expect.poll(step).toBeGreaterThan(paused);

  await set("steps", "3");
  await set("system", "noisy-bm");
  await demo.getByText("from the measurements so far").waitFor();
  await button.click();
  await says("Train again");
  await set("seed", "-5");
  await demo.getByText(/seed.*-5/).waitFor();
});
