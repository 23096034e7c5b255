// Model files cross between WebAssembly, the command line and the format's own reader.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseSafetensorsMetadata } from "@huggingface/hub";
import { load, read } from "driftline";
import { afterAll, describe, expect, test } from "vitest";
import { output, root } from "../../scripts/tools.mjs";
import { scratch, serve } from "../support.mjs";
import { pathExample, snapshotExample } from "./examples.mjs";

const { folder, remove } = scratch();
afterAll(remove);
const driftline = (...args) => output(join(root, "build/native/driftline"), args);

describe.each([
  ["paths", pathExample],
  ["snapshots", snapshotExample],
])("%s", (kind, example) => {
  const [table, file] = [join(folder, `${kind}.csv`), join(folder, `${kind}.safetensors`)];

  async function expectSameForecasts(model) {
    const native = await read(
      driftline("forecast", file, table, "--times=0:1:0.25", "--until=0.3"),
    );
    const ours = await model.forecast(readFileSync(table), { times: "0:1:0.25", until: 0.3 });
    expect([ours.names, ours.length]).toEqual([native.names, native.length]);
    for (const name of ours.names.filter((name) => name !== "id")) {
      const gaps = ours
        .numbers(name)
        .map((value, row) => Math.abs(value - native.numbers(name)[row]));
      expect(Math.max(...gaps), name).toBeLessThan(1e-4);
    }
  }

  test("a file from either side forecasts the same on both", async () => {
    const { data, model } = await example();
    writeFileSync(table, await data.toCsv());
    writeFileSync(file, await model.save());
    await expectSameForecasts(model);
    driftline("fit", table, "--out", file, "--set", "steps=20");
    await expectSameForecasts(await load(readFileSync(file)));
  });

  test("Hugging Face's reader finds the tensors and the metadata", async () => {
    const { model } = await example();
    const bytes = await model.save();
    writeFileSync(file, bytes);
    const server = await serve(folder, {
      at: "/test/model/resolve/main/",
      headers: { ETag: '"1"' },
    });
    const hubUrl = new URL(server.url).origin;
    const request = { hubUrl, repo: "test/model", path: `${kind}.safetensors` };
    const { header } = await parseSafetensorsMetadata(request).finally(server.close);
    const { __metadata__: metadata, ...tensors } = header;
    expect(JSON.parse(metadata.schema).kind).toBe(kind);
    expect(Object.values(metadata).every((value) => typeof value === "string")).toBe(true);
    let end = 0;
    for (const tensor of Object.values(tensors).sort(
      (a, b) => a.data_offsets[0] - b.data_offsets[0],
    )) {
      const size = tensor.shape.reduce((product, length) => product * length, 4);
      expect(tensor).toMatchObject({ dtype: "F32", data_offsets: [end, (end += size)] });
    }
    expect(8 + Number(new DataView(bytes.buffer).getBigUint64(0, true)) + end).toBe(bytes.length);
  });
});
