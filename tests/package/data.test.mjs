import { formatTime, inspect, read, simulate, systems, tidy, truth } from "driftline";
import { beforeAll, expect, test } from "vitest";
import { failure, pathExample } from "./examples.mjs";

let data, model;
beforeAll(async () => ({ data, model } = await pathExample()));

test("every form of one table gives one forecast", async () => {
  const csv = await data.toCsv();
  const bytes = new TextEncoder().encode(csv);
  const asText = Object.fromEntries(data.names.map((name) => [name, data.text(name)]));
  const forms = [
    csv,
    bytes,
    Buffer.from(csv),
    bytes.buffer,
    new Blob([csv]),
    data.rows(),
    data.columns(),
    asText,
  ];
  const request = { times: "0:1:0.25", until: 0.5 };
  const expected = (await model.forecast(data, request)).rows();
  expect(expected).toHaveLength(60 * 5);
  for (const form of forms) expect((await model.forecast(form, request)).rows()).toEqual(expected);
});

test("rows may have gaps, missing-value words, dates and awkward text", async () => {
  const id = 'a "b", c';
  const rows = [
    { id, day: new Date("2024-03-01T00:00Z"), x: 1, y: null },
    { id, day: new Date("2024-03-02T00:00Z"), x: "NA", y: 5 },
    { id, day: new Date("2024-03-04T00:00Z"), x: -2.5 },
    { id, day: new Date("2024-03-05T00:00Z"), x: NaN, y: 7n },
  ];
  const options = { id: "id", time: "day" };
  const time = Date.parse("2024-03-01") / 1000;
  expect((await tidy(rows, options)).rows()).toEqual([
    { id, time, x: 1, y: null },
    { id, time: time + 86400, x: null, y: 5 },
    { id, time: time + 3 * 86400, x: -2.5, y: null },
    { id, time: time + 4 * 86400, x: null, y: 7 },
  ]);
  const reading = await inspect(rows, options);
  expect(reading).toMatchObject({ kind: "paths", dates: true, groups: 1, values: 4 });
  expect(await formatTime(time, reading)).toMatch(/^2024-03-01/);
});

test("numbers keep their value beside text with decimal commas", async () => {
  const rows = [
    { x: 1.234, y: "1,5" },
    { x: -20.125, y: "2,25" },
  ];
  expect((await read(rows)).rows()).toEqual([
    { x: 1.234, y: 1.5 },
    { x: -20.125, y: 2.25 },
  ]);
});

test("names and labels cross into the core and back unchanged", async () => {
  const labels = ["日本", "😀", "a\nb", "é"];
  const table = await read(
    Object.fromEntries([
      ["__proto__", labels],
      ["µg/ℓ", [1, 2, 3, 4]],
    ]),
  );
  const again = await read(table.filter((row) => row > 0));
  expect(again.names).toEqual(["__proto__", "µg/ℓ"]);
  expect(again.rows().map(Object.values)).toEqual([
    ["😀", 2],
    ["a\nb", 3],
    ["é", 4],
  ]);
});

test("a file past the limit is refused without being read", async () => {
  const file = new Blob(Array(801).fill(new Blob([new Uint8Array(1e6)])));
  file.arrayBuffer = () => expect.unreachable();
  await expect(read(file)).rejects.toMatchObject(failure("limit", /800 MB/));
});

test("a table gives its columns by name or position, and some of its rows", async () => {
  const table = await read("name;size\nb;1,5\nå;\n");
  expect(table.names).toEqual(["name", "size"]);
  expect([...table.numbers(1)]).toEqual([1.5, NaN]);
  expect(table.filter((row) => row === 1).rows()).toEqual([{ name: "å", size: null }]);
  expect(() => table.numbers("name")).toThrow(/holds text/);
  expect(() => table.text("colour")).toThrow(/no column "colour"/);
});

test("the exact mean of gbm is its closed form", async () => {
  const paths = await simulate("gbm", { count: 1 });
  const [mean] = (await truth("gbm", paths, { times: [1], until: 0 })).numbers("x");
  expect(mean).toBeCloseTo(1.02 ** 100, 9);
});

test("every system simulates the coordinates that it lists", async () => {
  const all = await systems();
  expect(all.map(({ name }) => name)).toEqual(expect.arrayContaining(["pendulum", "vanderpol"]));
  for (const { name, kind, coordinates } of all) {
    expect(await inspect(await simulate(name, { count: 30 }))).toMatchObject({ kind, coordinates });
  }
});

test.each([
  [undefined, /must be CSV text/],
  [42, /must be CSV text/],
  [[[1, 2]], /row 1 must be an object/],
  [{ time: [1, 2], x: [1] }, /"x" has 1 cells/],
  [{ time: [1, 2], x: 3 }, /"x" must be an array/],
  [[{ time: 1, x: {} }], /"x" holds a cell/],
  [[], /./],
  ["", /./],
])("refuses the data %j", async (bad, message) => {
  await expect(inspect(bad)).rejects.toMatchObject(failure("bad_table", message));
});
