import { expect, test } from "vitest";
import { violations } from "../../scripts/layers.mjs";

const HEADERS = ["core/include/driftline/a.hpp", "core/src/nn/a.hpp", "core/experiments/a.hpp"];

test.each([
  ["core/src/sde/b.cpp", '"nn/a.hpp"', 0],
  ["core/src/table/b.cpp", '"nn/a.hpp"', 1],
  ["core/src/table/b.cpp", "<nn/a.hpp>", 1],
  ["core/src/table/b.cpp", '"../nn/a.hpp"', 1],
  ["core/src/api/b.cpp", '"experiments/a.hpp"', 1],
  ["core/src/stray/b.cpp", "<vector>", 1],
  ["core/include/driftline/b.hpp", '"nn/a.hpp"', 1],
  ["core/experiments/b.cpp", '"nn/a.hpp"', 0],
  ["core/cli/b.cpp", '"experiments/a.hpp"', 0],
  ["core/cli/b.cpp", '"nn/a.hpp"', 1],
  ["wasm/bindings/b.cpp", '"driftline/a.hpp"', 0],
  ["wasm/bindings/b.cpp", '"nn/a.hpp"', 1],
  ["python/bindings/b.cpp", '"nn/a.hpp"', 1],
])("%s including %s breaks %i rules of layering", (path, header, count) => {
  const files = new Map([...HEADERS.map((name) => [name, ""]), [path, `#include ${header}\n`]]);
  expect(violations(files)).toHaveLength(count);
});
