import { expect, test } from "vitest";
import { logarithmicTicks } from "../../web/src/charts/ranges.ts";

test("a logarithmic axis gets round ticks, also from just below a power of ten", () => {
  expect(logarithmicTicks([0.00997, 30])).toEqual([0.01, 0.1, 1, 10]);
  expect(logarithmicTicks([0.15, 5])).toEqual([0.2, 0.5, 1, 2, 5]);
});
