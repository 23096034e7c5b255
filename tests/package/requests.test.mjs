import { fit, inspect, simulate, truth } from "driftline";
import { expect, test } from "vitest";
import { failure } from "./examples.mjs";

test("an `until` that is no time is refused, and never hides nothing", async () => {
  const data = await simulate("gbm", { count: 20 });
  const model = await fit(data, { steps: 2, width: 4 });
  for (const until of [new Date("never"), NaN, Infinity, "", {}, []]) {
    const refused = failure("bad_option", /time|until/);
    await expect(model.forecast(data, { times: [1], until })).rejects.toMatchObject(refused);
    await expect(model.evaluate(data, { until })).rejects.toMatchObject(refused);
    await expect(truth("gbm", data, { times: [1], until })).rejects.toMatchObject(refused);
  }
});

test("errors and notes spell options as JavaScript does", async () => {
  await expect(inspect("date,x\n01/02/2024,1\n02/02/2024,2")).rejects.toMatchObject({
    ...failure("bad_table", /Give `dateOrder: "day-first"` or/),
    options: ["dateOrder"],
  });
  const { notes } = await inspect("time,x,y\n0,1,5\n1,2,3", { columns: ["x"] });
  expect(notes).toEqual(['Left out "y": not among `columns`.']);
});

test("bytes are decoded as `encoding` says", async () => {
  const bytes = Buffer.from("time,\xb0C \x80\n0,1\n1,2", "latin1");
  await expect(inspect(bytes)).rejects.toMatchObject({ options: ["encoding"] });
  expect((await inspect(bytes, { encoding: "windows-1252" })).coordinates).toEqual(["°C €"]);
  await expect(inspect(bytes, { encoding: "runes" })).rejects.toMatchObject({ code: "bad_option" });
});
