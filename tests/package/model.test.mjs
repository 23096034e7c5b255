import { fit, load, memorySize, read, simulate } from "driftline";
import { beforeAll, expect, test } from "vitest";
import { failure, inNewNode, pathExample, SMALL, snapshotExample } from "./examples.mjs";

const REQUEST = { times: [0.5, 1], until: 0.25 };
let data, model, snapshots;
beforeAll(async () => {
  [{ data, model }, snapshots] = await Promise.all([pathExample(), snapshotExample()]);
});

test("a loaded model forecasts as the saved one, and owns its bytes", async () => {
  const bytes = await model.save();
  const again = await load(bytes);
  bytes.fill(0);
  const expected = await model.forecast(data, REQUEST);
  expect(expected.names).toEqual(["id", "time", "x", "x_lower", "x_upper"]);
  // More models than the engine keeps parsed, so that `again` is read anew.
  for (let i = 0; i < 20; i++) await load(await model.save());
  expect((await again.forecast(data, REQUEST)).rows()).toEqual(expected.rows());
  expect(await again.info()).toMatchObject({
    horizon: expect.closeTo(1, 1),
    reading: { groups: 60 },
  });
});

test("a tracker agrees with the batch forecast, and outlives an error", async () => {
  const path = await simulate("ou", { count: 1, observe: 0.2, seed: 5 });
  const tracker = await model.track();
  for (const { time, x } of path.rows()) tracker.observe(time, { x });
  expect(() => tracker.observe(-1, { x: 1 })).toThrow(
    expect.objectContaining({ name: "DriftlineError" }),
  );
  for (const [time, values] of [
    [2, { x: "3" }],
    [2, { y: 3 }],
    [2, { x: Infinity }],
    [2],
    [undefined, { x: 3 }],
  ]) {
    expect(() => tracker.observe(time, values)).toThrow(
      expect.objectContaining({ code: "bad_option" }),
    );
  }
  const times = [1, 1.1];
  const [online, batch] = [tracker.forecast(times), await model.forecast(path, { times })];
  for (const name of ["x", "x_lower", "x_upper"]) {
    expect([...online.numbers(name)]).toEqual(
      [...batch.numbers(name)].map((x) => expect.closeTo(x, 4)),
    );
  }
});

test("a tracker takes dates, and null, undefined and NaN as not observed", async () => {
  const day = (index) => new Date(Date.UTC(2024, 2, 1 + index));
  const rows = Array.from({ length: 40 }, (_, i) => ({
    date: day(i),
    x: Math.sin(i),
    y: Math.cos(i),
  }));
  const dated = await fit(rows, SMALL);
  const history = [
    { x: 1, y: null },
    { x: NaN, y: 0.5 },
    { x: 0, y: undefined },
  ];
  const tracker = await dated.track();
  history.forEach((values, i) => tracker.observe(day(i), values));
  const batch = await dated.forecast(
    history.map((values, i) => ({ date: day(i), ...values })),
    { times: "2024-03-04,2024-03-05" },
  );
  const seconds = [day(3) / 1000, day(4) / 1000];
  for (const times of [
    [day(3), day(4)],
    [day(3), "2024-03-05"],
    seconds,
    new Int32Array(seconds),
  ]) {
    const online = tracker.forecast(times);
    expect(online.text("date")).toEqual(batch.text("date"));
    expect([...online.numbers("y")]).toEqual(
      [...batch.numbers("y")].map((y) => expect.closeTo(y, 4)),
    );
  }
});

test("a model of snapshots has a drift, a formula and sample paths", async () => {
  const { model, data } = snapshots;
  const drift = (await model.drift({ x1: [0, 6], x2: [0, 0], time: [0, 0] })).numbers("x1");
  expect(drift[0]).toBeGreaterThan(0); // the truth is 12 - 4 x1
  expect(drift[1]).toBeLessThan(0);
  expect((await model.info()).formula).toContain("x1");
  const paths = await model.samplePaths(data, { times: [0, 0.1, 0.2] });
  expect([paths.names, paths.length]).toEqual([["id", "time", "x1", "x2"], 600]);
  for (const { w1, unmoved } of (await model.evaluate(data)).snapshots) {
    expect(w1).toBeLessThan(unmoved / 2);
  }
});

test("members keep their ids and labels, and each has a chance of each label", async () => {
  const { model, data } = snapshots;
  const cells = data.rows().map((cell, row) => ({
    barcode: `c${row}`,
    ...cell,
    side: cell.x2 > 0 ? "high" : "low",
  }));
  const first = cells.filter(({ time }) => time === 0);
  const paths = await model.sample(cells, { id: "barcode", times: [0] });
  expect(paths.rows().map(({ barcode, side }) => [barcode, side])).toEqual(
    first.map(({ barcode, side }) => [barcode, side]),
  );
  const fates = await model.fates(cells, { id: "barcode", label: "side", times: [0.5] });
  expect(fates.length).toBe(cells.length);
  for (const row of fates.rows()) expect(row["side=high"] + row["side=low"]).toBeCloseTo(1, 3);

  const origin = { x1: [0], x2: [0], time: [0] };
  expect((await model.noise(origin)).numbers("x1")[0]).toBeCloseTo(1, 5); // as the fit was told
  expect((await model.growth(origin)).rows()).toEqual([{ growth: 0 }]);
  expect(await model.info()).toMatchObject({ growth: "none", noiseFormula: "" });
});

test("numbers past 2^53 are written in full", async () => {
  const x = [2 ** 70, -1.2345678901234567e19, 1e300];
  expect(await (await read({ x })).toCsv()).toBe(`x\n${2n ** 70n}\n${BigInt(x[1])}\n1e+300\n`);
});

test("each refusal has its code, and leaves the package usable", async () => {
  const bytes = await model.save();
  const before = (await model.forecast(data, REQUEST)).rows();
  const cases = [
    [() => load(bytes.subarray(0, bytes.length - 4)), "bad_model", /./],
    [() => load("model.safetensors"), "bad_model", /bytes/],
    [() => model.forecast("id,time,y\n1,0,1\n", REQUEST), "bad_table", /x/],
    [() => snapshots.model.forecast(snapshots.data), "bad_option", /needs `times`/],
    [() => model.forecast(data, { times: [NaN] }), "bad_option", /finite/],
    [() => model.forecast(data, { times: [1, null] }), "bad_option", /"null" is not a time/],
    [() => model.forecast(data, { times: [1], untill: 0 }), "bad_option", /untill/],
    [() => model.forecast(data, { times: "0:1:1e-9" }), "limit", /times/],
    [() => model.drift({ x: [1] }), "bad_option", /snapshots/],
    [() => simulate("unicorn"), "bad_option", /unicorn/],
    [() => simulate("ou", { count: 1.5 }), "bad_option", /count/],
    [() => simulate("ou", { steps: 5 }), "bad_option", /steps/],
  ];
  for (const [call, code, message] of cases) {
    await expect(call()).rejects.toMatchObject(failure(code, message));
  }
  expect((await model.forecast(data, REQUEST)).rows()).toEqual(before);
});

test("memory does not grow over fits, loads, forecasts and errors", async () => {
  // The heap settles within a few megabytes. Leaking the model or the table in each round would
  // add over 20 MB, and leaking stack on errors would overflow it.
  const large = await fit(data, { ...SMALL, steps: 1, width: 256, depth: 2 });
  const bytes = await large.save();
  expect(bytes.length).toBeGreaterThan(250_000);
  const padded = `${await data.toCsv()}${"\n".repeat(200_000)}`;
  const round = async () => {
    await load(bytes);
    await model.forecast(padded, REQUEST);
    await model.forecast(padded, { times: "never" }).catch(() => {});
    for (let i = 0; i < 30; i++) await simulate("unicorn").catch(() => {});
  };
  for (let i = 0; i < 30; i++) await round();
  const size = await memorySize();
  for (let i = 0; i < 3; i++) await fit(data, SMALL);
  for (let i = 0; i < 120; i++) await round();
  expect((await memorySize()) - size).toBeLessThan(8e6);
});

test("dropped trackers are freed within a loop", () => {
  // Memory never shrinks, so this needs a new process. Keeping them all would take over 250 MB.
  const script = `import { fit, memorySize, simulate } from "driftline";
    const model = await fit(await simulate("ou", { count: 30 }), { steps: 2 });
    for (let i = 0; i < 40000; i++) (await model.track()).observe(0, { x: 1 });
    console.log(await memorySize());`;
  expect(Number(inNewNode(script))).toBeLessThan(80e6);
});
