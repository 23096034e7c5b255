// The requests for paths, on Brownian motion, whose exact answers are known.
import { crossValidate, fit, simulate } from "driftline";
import { beforeAll, expect, test } from "vitest";
import { failure } from "./examples.mjs";

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const START = { id: ["a"], time: [0], x: [0] };

/** Paths of unit variance for each unit of time, from a fixed seed. */
function walks(paths, rows) {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return Array.from({ length: paths }, (_, id) => {
    let x = 0;
    return Array.from({ length: rows }, (_, time) => ({ id, time, x: time && (x += normal()) }));
  }).flat();
}

const data = walks(60, 12);
let model;
beforeAll(async () => (model = await fit(data, { model: "linear" })));

test("a model says what it is", async () => {
  expect(await model.info()).toMatchObject({
    type: "linear",
    blend: [{ model: "linear", weight: 1 }],
    found: [expect.stringContaining("no season")],
  });
});

test("with no times or with leads, each path goes on from its own last measurement", async () => {
  const two = { id: ["a", "b"], time: [1, 4], x: [0, 1] };
  const usual = (await model.forecast(two)).rows();
  expect(["a", "b"].map((name) => usual.find(({ id }) => id === name).time)).toEqual([2, 5]);
  for (const ahead of [[1, 3], "1:3:2", ["1", "3"], new Float32Array([1, 3])]) {
    expect([...(await model.forecast(two, { ahead })).numbers("time")]).toEqual([2, 4, 5, 7]);
  }
  expect([...(await model.forecast(two, { ahead: 2 })).numbers("time")]).toEqual([3, 6]);
});

test("a level and quantiles are the normal ones, in a batch and from a tracker", async () => {
  const band = { level: 0.5, quantiles: [0.25, 0.975] };
  const [row] = (await model.forecast(START, { times: [4], ...band })).rows();
  expect(row["x_q0.25"]).toBeCloseTo(row.x_lower, 6);
  expect((row.x_upper - row.x_lower) / (2 * 2 * 0.674)).toBeCloseTo(1, 0.5);
  expect((row["x_q0.975"] - row.x) / (2 * 1.96)).toBeCloseTo(1, 0.5);
  const tracker = await model.track();
  tracker.observe(0, { x: 0 });
  expect(tracker.forecast([4], band).numbers("x_q0.975")[0]).toBeCloseTo(row["x_q0.975"], 4);
  expect(() => tracker.forecast([4], { until: 1 })).toThrow(/no option "until"/);
});

test("futures hang together over time, and a seed repeats them", async () => {
  const request = { times: [3, 4], draws: 2000, seed: 1 };
  const futures = await model.sample(START, request);
  expect([futures.names, futures.length]).toEqual([["id", "draw", "time", "x"], 4000]);
  const x = futures.numbers("x");
  const steps = Array.from({ length: 2000 }, (_, draw) => (x[2 * draw + 1] - x[2 * draw]) ** 2);
  expect(mean(steps)).toBeCloseTo(1, 0); // Independent draws would give 7.
  expect((await model.sample(START, request)).numbers("x")).toEqual(x);
  expect((await model.sample(START, { ...request, seed: 2 })).numbers("x")).not.toEqual(x);
});

test("a gap is filled from both sides", async () => {
  const gappy = { id: ["a", "a", "a"], time: [0, 2, 4], x: [0, null, 4] };
  const [own, asked] = [await model.fill(gappy), await model.fill(gappy, { times: [1] })];
  expect([...own.numbers("x")]).toEqual([0, 2, 4].map((x) => expect.closeTo(x, 0.3)));
  expect(asked.numbers("x")[0]).toBeCloseTo(1, 0.3);
});

test("an equation has its formulas, and the terms that they describe", async () => {
  const equation = await fit(await simulate("cir", { count: 200, seed: 1 }), { model: "sde" });
  const { type, noiseFormula, found } = await equation.info();
  expect([type, noiseFormula]).toEqual(["sde", expect.stringContaining("sqrt(x)")]);
  expect(found[0]).toContain("standard error");
  expect((await equation.drift({ x: [2] })).numbers("x")[0]).toBeCloseTo(-2, 0);
  expect((await equation.noise({ x: [1] })).numbers("x")[0]).toBeCloseTo(0.8, 1);
});

test("the rows of an evaluation and of a cross-validation add up to their reports", async () => {
  const request = { until: 5, rows: true };
  const crossed = await crossValidate(data, { model: "linear", folds: 2, ...request });
  expect(crossed.notes.join()).toContain("2 folds");
  for (const { paths, rows } of [crossed, await model.evaluate(data, request)]) {
    expect([rows.length, paths.overall.count]).toEqual([360, 360]);
    const squares = rows.rows().map(({ value, forecast }) => (value - forecast) ** 2);
    expect(mean(squares)).toBeCloseTo(paths.overall.mse, 4);
    expect(paths.overall.intervalScore).toBeGreaterThan(paths.overall.mae);
  }
  expect(await model.evaluate(data)).not.toHaveProperty("rows");
});

test("a signal ends a cross-validation", async () => {
  const endless = { steps: 1e6, signal: AbortSignal.timeout(100) };
  await expect(crossValidate(await simulate("ou", { count: 50 }), endless)).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

test.each([
  ["forecast", { times: [] }, "bad_option", /No times/],
  ["forecast", { times: [1], ahead: [1] }, "bad_option", /`times` and `ahead`/],
  ["forecast", { level: 95 }, "bad_option", /`level`/],
  ["forecast", { quantiles: [NaN] }, "bad_option", /`quantiles`/],
  ["sample", { draws: 0 }, "bad_option", /`draws`/],
  ["sample", { draws: 1e8 }, "limit", /the result would have more/],
  ["fill", { ahead: 1 }, "bad_option", /`ahead`/],
])("%s refuses %j", async (job, options, code, message) => {
  await expect(model[job](START, options)).rejects.toMatchObject(failure(code, message));
});

test.each([1, 2.5, 2 ** 32 + 2, "many"])("a cross-validation refuses %j folds", async (folds) => {
  await expect(crossValidate(data, { folds })).rejects.toMatchObject(
    failure("bad_option", /folds/),
  );
});
