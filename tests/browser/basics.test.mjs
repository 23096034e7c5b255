import { expect, test } from "vitest";
import { alike, clockTime } from "../../web/src/basics/format.ts";
import { coalesced } from "../../web/src/basics/pacing.ts";
import { logarithmicTicks } from "../../web/src/basics/ranges.ts";

test("a logarithmic axis gets round ticks, also from just below a power of ten", () => {
  expect(logarithmicTicks([0.00997, 30])).toEqual([0.01, 0.1, 1, 10]);
  expect(logarithmicTicks([0.15, 5])).toEqual([0.2, 0.5, 1, 2, 5]);
});

test("clock times are labelled as a clock shows them", () => {
  expect([66600, 94205, 0.5].map(clockTime)).toEqual(["18:30", "26:10:05", "0:00:00.500"]);
});

test("numbers that are compared share a notation", () => {
  expect(alike([9.38e-5, 0.0395, undefined])).toEqual(["9.38e-5", "3.95e-2", "–"]);
  expect(alike([0.5, 12])).toEqual(["0.500", "12.0"]);
});

test("a redraw that is asked for during one that fails still happens", async () => {
  let runs = 0;
  const redraw = coalesced(async () => {
    if (++runs > 1) return;
    redraw();
    throw new Error("of the settings before");
  });
  await redraw();
  expect(runs).toBe(2);
});
