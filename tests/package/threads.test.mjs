import { once } from "node:events";
import { crossValidate, fit, simulate } from "driftline";
import { expect, test } from "vitest";
import { failure, inNewNode } from "./examples.mjs";

test.each([
  ["pendulum", { count: 300 }, { steps: 120 }],
  ["vanderpol", { count: 300 }, { steps: 150, drift: "network" }],
])(
  "one seed gives one model of %s, and one answer, on any threads",
  async (system, size, options) => {
    const data = await simulate(system, size);
    const results = [];
    for (const threads of [1, 2, 5]) {
      const model = await fit(data, { ...options, threads });
      const forecast = await model.forecast(data, { times: [0.5], until: 0, threads });
      results.push([
        await model.save(),
        forecast.columns(),
        await model.evaluate(data, { threads }),
      ]);
    }
    expect(results[1]).toEqual(results[0]);
    expect(results[2]).toEqual(results[0]);
  },
);

test("helpers give the same paths as the memory grows, and end when they are idle", async () => {
  const started = once(process, "worker");
  const alone = await simulate("pendulum", { count: 20, threads: 1 });
  const shared = simulate("pendulum", { count: 30000, threads: 6 });
  const [worker] = await started;
  const exited = once(worker, "exit");
  expect((await shared).filter((row) => row < alone.length).rows()).toEqual(alone.rows());
  await exited;
});

test("a refusal inside a helper's task reaches the caller", async () => {
  const data = await simulate("ou", { count: 40 });
  const options = { model: "jump-ode", step: 1e-9, folds: 20, threads: 4 };
  await expect(crossValidate(data, options)).rejects.toMatchObject(failure("limit", /4,000/));
});

test("no helper keeps Node alive", () => {
  const script = `import { simulate, train } from "driftline";
    const data = await simulate("ou", { count: 200, threads: 3 });
    globalThis.run = await train(data, { steps: 1e6, threads: 3 });
    console.log((await run.step(300)).step);`;
  expect(inNewNode(script)).toBe("300");
});

test("without shared memory, one thread gives the same model", () => {
  const script = (isolated) => `import { createHash } from "node:crypto";
    import { fit, simulate } from "driftline";
    globalThis.crossOriginIsolated = ${isolated};
    const model = await fit(await simulate("ou", { count: 99 }), { steps: 99, threads: 2 });
    console.log(createHash("sha256").update(await model.save()).digest("hex"));`;
  expect(inNewNode(script(false))).toBe(inNewNode(script(true)));
});
