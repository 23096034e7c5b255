// A static host sends no headers, so the site must get its threads by itself or do without.
import { expect, test } from "vitest";
import { figures, part } from "../support.mjs";
import { reaches, useSite } from "./site.mjs";

const open = useSite({});

async function trained(options) {
  const page = await open("view=pendulum&steps=150&at=20", options);
  await part(page, "charts").locator("canvas").first().waitFor();
  const idle = page.workers().length;
  let started = 0;
  page.on("worker", () => started++);
  await part(page, "train").click();
  await reaches(page, "done");
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(idle + 1);
  const [isolated, cores] = await page.evaluate(() => [
    crossOriginIsolated,
    navigator.hardwareConcurrency,
  ]);
  return { isolated, cores, started, scores: await figures(page) };
}

test("the service worker brings threads, and without it the results are the same", async () => {
  const alone = await trained({ serviceWorkers: "block" });
  const helped = await trained();
  expect([alone.isolated, helped.isolated]).toEqual([false, true]);
  expect(helped.started - alone.started).toBeGreaterThanOrEqual(Math.min(helped.cores, 2) - 1);
  expect(helped.scores[0]).toBeGreaterThan(0);
  expect(helped.scores).toEqual(alone.scores);
});
