// node tests/bench/site.mjs [quick] [standard] [table]
// Times the built site in Chromium: when the pendulum view's test error passes its marks, and the
// longest task of the page's thread, in training and while a 50 MB table loads.
import { statSync } from "node:fs";
import { join } from "node:path";
import { main, output, root } from "../../scripts/tools.mjs";
import { launchChromium, part, scratch, serve } from "../support.mjs";

const MARKS = [0.181, 0.03];

// Runs in the page.
function watch() {
  const log = (window.log = { tasks: [], scores: [] });
  new PerformanceObserver((list) =>
    log.tasks.push(...list.getEntries().map(({ duration }) => duration)),
  ).observe({ type: "longtask" });
  document.addEventListener("click", () => (log.start = performance.now()), true);
  const figures = document.querySelector(".figures");
  if (!figures) return;
  new MutationObserver(() => {
    const mse = parseFloat(figures.querySelector("data").value);
    if (mse > 0) log.scores.push({ mse, seconds: (performance.now() - log.start) / 1000 });
  }).observe(figures, { childList: true });
}

async function pendulum(page, effort) {
  await part(page, "train").click();
  await page.waitForSelector('[data-state="done"]');
  const { scores } = await page.evaluate(() => window.log);
  const at = (score) => (score ? `${score.seconds.toFixed(1)} s` : "never");
  for (const mark of MARKS) {
    const first = scores.find(({ mse }) => mse < mark);
    const lasting = scores[scores.findLastIndex(({ mse }) => mse >= mark) + 1];
    console.log(`${effort}: under ${mark} first at ${at(first)}, and for good at ${at(lasting)}`);
  }
  const last = scores.at(-1);
  console.log(`${effort}: ${last.mse.toPrecision(3)} on 4,000 paths at ${at(last)}`);
}

async function table(page) {
  const { folder, remove } = scratch();
  const file = join(folder, "large.csv");
  output(join(root, "build/native/driftline"), [
    "simulate",
    "pendulum",
    "--count=55000",
    "--out",
    file,
  ]);
  const start = performance.now();
  await part(page, "file").setInputFiles(file);
  await part(page, "series").locator("canvas").waitFor();
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`table: ${(statSync(file).size / 1e6).toFixed(0)} MB read and drawn in ${seconds} s`);
  await part(page, "train").click();
  await page.waitForSelector('[data-state="done"]');
  remove();
}

await main(async (names) => {
  const server = await serve(join(root, "web/dist"));
  const browser = await launchChromium();
  for (const name of names.length > 0 ? names : ["quick", "standard", "table"]) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    page.setDefaultTimeout(1_200_000);
    await page.goto(`${server.url}#${name === "table" ? "view=data&steps=100" : `effort=${name}`}`);
    if (name !== "table") {
      await part(page, "charts").locator("canvas").first().waitFor();
      const ms = await page.evaluate(() => Math.round(performance.now()));
      console.log(`${name}: drawn and moving within ${ms} ms of navigation`);
    }
    await page.evaluate(watch);
    await (name === "table" ? table(page) : pendulum(page, name));
    const { tasks } = await page.evaluate(() => window.log);
    const longest = tasks.length > 0 ? `${Math.round(Math.max(...tasks))} ms` : "under 50 ms";
    console.log(`${name}: longest task of the page's thread ${longest}`);
    await page.close();
  }
  await browser.close();
  server.close();
});
