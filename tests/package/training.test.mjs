import { once } from "node:events";
import { fit, leaveOneTimeOut, simulate, train } from "driftline";
import { beforeAll, expect, test } from "vitest";
import { failure, inNewNode, pathExample, SMALL } from "./examples.mjs";

const ENDLESS = { ...SMALL, steps: 1_000_000 };
let data, model;
beforeAll(async () => ({ data, model } = await pathExample()));

test("a fit learns the exact mean, and reports its progress and its held-out scores", async () => {
  const seen = [];
  const paths = await simulate("ou", { count: 400, seed: 1 });
  const learned = await fit(paths, {
    ...SMALL,
    steps: 300,
    onProgress: ({ step }) => seen.push(step),
  });
  const fresh = await simulate("ou", { count: 20, seed: 2 });
  const { overall } = (await learned.evaluate(fresh, { until: 0, truth: "ou" })).paths;
  expect(overall.mse).toBeLessThan(overall.lastValueMse / 100);
  expect(seen.at(-1)).toBe(300);
  expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
  expect(learned.summary.heldOut.paths.overall.count).toBeGreaterThan(0);
});

test("two fits at once give what each gives alone", async () => {
  const [same, other] = await Promise.all([fit(data, SMALL), fit(data, { ...SMALL, seed: 2 })]);
  expect(await same.save()).toEqual(await model.save());
  expect(await other.save()).not.toEqual(await model.save());
});

test("text, a file and bytes train alike, and the caller keeps the bytes", async () => {
  const csv = await data.toCsv();
  const bytes = new TextEncoder().encode(csv);
  for (const form of [csv, new Blob([csv]), bytes]) {
    expect(await (await fit(form, SMALL)).save()).toEqual(await model.save());
  }
  expect(bytes).toHaveLength(csv.length);
});

test("stepping and looking do not change the result", async () => {
  const run = await train(data, SMALL);
  expect(run.reading.groups).toBe(60);
  expect((await run.step()).step).toBe(1);
  await Promise.all([run.model(), run.preview(), run.summary()]);
  expect((await run.step(6)).step).toBe(7);
  expect(run.done).toBe(false);
  await run.run();
  expect(run.done).toBe(true);
  expect((await run.step()).step).toBe(20);
  expect(await (await run.model()).save()).toEqual(await model.save());
});

test("a paused training stands still, resumes, and can be stopped", async () => {
  const run = await train(data, ENDLESS);
  const running = run.run();
  const { step } = await run.pause();
  expect((await running).step).toBe(step);
  expect((await run.step()).step).toBe(step + 1);
  const resumed = run.run();
  await expect.poll(() => run.progress.step).toBeGreaterThan(step + 1);
  run.stop();
  await expect(resumed).rejects.toMatchObject(failure("stopped", /stopped/));
  await expect(run.model()).rejects.toMatchObject(failure("stopped", /stopped/));
});

test("a signal ends a fit with its reason, before or after it starts", async () => {
  const reason = new Error("enough");
  await expect(fit(data, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  const control = new AbortController();
  const options = { ...ENDLESS, signal: control.signal, onProgress: () => control.abort(reason) };
  await expect(fit(data, options)).rejects.toBe(reason);
});

test("an error in onProgress ends the fit", async () => {
  const onProgress = () => JSON.parse("{");
  await expect(fit(data, { ...ENDLESS, onProgress })).rejects.toThrow(SyntaxError);
  await expect(fit(data, { ...SMALL, steps: 1, onProgress })).rejects.toThrow(SyntaxError);
});

test.each([
  [{ steps: 0 }, /`steps` is 0/],
  [{ steps: NaN }, /`steps` is "NaN"/],
  [{ stepz: 5 }, /no option "stepz"/],
  [{ effort: "heroic" }, /quick, standard, thorough/],
])("refuses the options %j", async (options, message) => {
  await expect(fit(data, options)).rejects.toMatchObject(failure("bad_option", message));
});

test("a fit's worker ends with it", async () => {
  const started = once(process, "worker");
  const training = await train(data, SMALL);
  const [worker] = await started;
  const exited = once(worker, "exit");
  await training.run();
  await exited;
  expect(worker.threadId).toBe(-1);
});

test("a forgotten training does not keep Node alive", () => {
  const script = `import { simulate, train } from "driftline";
    globalThis.run = await train(await simulate("ou", { count: 20 }));
    console.log((await run.step()).step);`;
  expect(inNewNode(script)).toBe("1");
});

test("a fit works in a Node that has a global Worker", () => {
  const script = `import { fit, simulate } from "driftline";
    globalThis.Worker = (await import("node:worker_threads")).Worker;
    console.log((await (await fit(await simulate("ou", { count: 5 }), { model: "linear" })).info()).type);`;
  expect(inNewNode(script)).toBe("linear");
});

test("leaving one time out scores each inner time", async () => {
  const snapshots = await simulate("linear", { count: 60, times: [0, 0.1, 0.2, 0.3] });
  const scores = await leaveOneTimeOut(snapshots, { steps: 20, drift: "affine" });
  expect(scores.snapshots.map(({ time }) => time)).toEqual([0.1, 0.2]);
  await expect(leaveOneTimeOut(data)).rejects.toMatchObject({
    message: expect.stringMatching(/snapshots/),
  });
});
