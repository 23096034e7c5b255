// node tests/bench/site.mjs [quick] [standard] [paths] [equation] [populations] [data] [wide] [table]
// Times the built site in Chromium: when the pendulum view's test error passes its marks, how long a
// 50 MB table takes, and the longest task of the page's thread in each view. A task is measured in
// CPU time too, which other programs on the machine do not lengthen. DRIFTLINE_SITE names another build.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, main, output, root } from "../../scripts/tools.mjs";
import { launchChromium, part, scratch, serve } from "../support.mjs";

const MARKS = [0.181, 0.03, 0.005];
const LONGEST_TASK_MS = 50;

// Runs in the page.
function watch() {
  const log = (window.log = { scores: [] });
  document.addEventListener("click", () => (log.start = performance.now()), true);
  const figures = document.querySelector(".figures");
  if (!figures) return;
  new MutationObserver(() => {
    const mse = parseFloat(figures.querySelector("data").value);
    if (mse > 0) log.scores.push({ mse, seconds: (performance.now() - log.start) / 1000 });
  }).observe(figures, { childList: true });
}

async function train(page) {
  await part(page, "train").click();
  await page.waitForSelector('[data-state="done"]');
}

async function pendulum(page, effort) {
  await part(page, "charts").locator("canvas").first().waitFor();
  const ms = await page.evaluate(() => Math.round(performance.now()));
  console.log(`${effort}: drawn and moving within ${ms} ms of navigation`);
  await page.evaluate(watch);
  await train(page);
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

async function demo(page, name) {
  await train(page);
  console.log(`${name}: ${await part(page, "status").textContent()}`);
  await page.waitForTimeout(3000); // The slider sweeps over the finished model.
}

async function example(page, name) {
  await part(page, "series").locator("canvas").waitFor();
  await demo(page, name);
  await part(page, "futures").check();
  await part(page, "amount").fill("300");
  await part(page, "next").click();
  await part(page, "jobs").getByText("Fill gaps").click();
  await part(page, "legend").getByText("Estimate").waitFor();
}

async function wide(page, name) {
  const columns = Array.from({ length: 200 }, (_, column) => column);
  const rows = Array.from({ length: 400 }, (_, time) => [
    time,
    columns.map((k) => Math.sin(k + time / 9).toFixed(3)),
  ]);
  const text = [["time", columns.map((column) => `x${column}`)], ...rows].join("\n");
  // A buffer would be decoded on the page's thread, and count as one of its tasks.
  const { folder, remove } = scratch();
  writeFileSync(join(folder, "wide.csv"), text);
  await part(page, "file").setInputFiles(join(folder, "wide.csv"));
  await part(page, "title").getByText("x0").waitFor();
  remove();
  await demo(page, name);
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
  await part(page, "series").locator("canvas").waitFor();
  const start = performance.now();
  await part(page, "file").setInputFiles(file);
  await part(page, "title").getByText("angle1").waitFor();
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`table: ${(statSync(file).size / 1e6).toFixed(0)} MB read and drawn in ${seconds} s`);
  await train(page);
  remove();
}

const CASES = {
  quick: ["effort=quick", pendulum],
  standard: ["effort=standard", pendulum],
  paths: ["view=paths", demo],
  equation: ["view=paths&method=equation&system=double-well", demo],
  populations: ["view=populations", demo],
  data: ["view=data", example],
  wide: ["view=data&model=linear", wide],
  table: ["view=data&steps=100", table],
};

/** The longest task of the page's own thread in a trace, by the clock and in CPU time. */
function longestTask(trace) {
  const events = JSON.parse(trace).traceEvents;
  // The browser has pages of its own, so ours is known by a mark.
  const own = events.find(({ name }) => name === "driftline");
  const tasks = events.filter(
    ({ name, pid, tid }) => name.endsWith("RunTask") && pid === own?.pid && tid === own.tid,
  );
  if (tasks.length === 0) throw new Failure("The trace holds no task of the page.");
  const most = (field) => tasks.reduce((ms, task) => Math.max(ms, (task[field] ?? 0) / 1000), 0);
  return { clock: most("dur"), cpu: most("tdur") };
}

await main(async (names) => {
  const server = await serve(process.env.DRIFTLINE_SITE ?? join(root, "web/dist"));
  const browser = await launchChromium();
  const slow = [];
  for (const name of names.length > 0 ? names : Object.keys(CASES)) {
    const [hash, act] = CASES[name];
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    page.setDefaultTimeout(1_200_000);
    await browser.startTracing(page, { categories: ["-*", "toplevel", "blink.user_timing"] });
    await page.goto(`${server.url}#${hash}`);
    await act(page, name);
    await page.evaluate(() => void performance.mark("driftline"));
    const { clock, cpu } = longestTask(await browser.stopTracing());
    console.log(
      `${name}: longest task of the page's thread ${clock.toFixed(0)} ms, or ${cpu.toFixed(0)} ms of CPU`,
    );
    if (cpu > LONGEST_TASK_MS) slow.push(name);
    await page.close();
  }
  await browser.close();
  server.close();
  if (slow.length > 0)
    throw new Failure(`A task passed ${LONGEST_TASK_MS} ms in: ${slow.join(", ")}.`);
});
