// Checks that each C++ file includes only what its layer may use.
import { readFileSync } from "node:fs";
import { posix, relative } from "node:path";
import { sources } from "./lint.mjs";
import { Failure, root } from "./tools.mjs";

/** The folders of core/src. Each may use only those before it. */
const LAYERS = [
  ...["base", "table", "options", "nn", "transport", "scoring", "storage", "training"],
  ...["sde", "paths", "snapshots", "systems", "api"],
].map((name) => `core/src/${name}/`);

const PUBLIC = "core/include/";
const EXPERIMENTS = "core/experiments/";
const MAY_USE = new Map([
  [PUBLIC, []],
  ...LAYERS.map((layer, place) => [layer, [PUBLIC, ...LAYERS.slice(0, place)]]),
  [EXPERIMENTS, [PUBLIC, ...LAYERS]],
  ["core/cli/", [PUBLIC, EXPERIMENTS]],
  ["wasm/", [PUBLIC, LAYERS[0]]], // It lends threads to the executor.
  ["python/", [PUBLIC]],
]);

const layerOf = (path) => [...MAY_USE.keys()].find((folder) => path.startsWith(folder));

/** Lists what breaks the layering, given the text of each file by its path from the root. */
export function violations(files) {
  const found = [];
  for (const [path, text] of files) {
    const layer = layerOf(path);
    if (!layer) {
      found.push(`${path} is in no layer`);
      continue;
    }
    const folders = [posix.dirname(path), PUBLIC, "core/src", "core", EXPERIMENTS, "core/cli"];
    for (const [, name] of text.matchAll(/^\s*#\s*include\s*["<]([^">]+)/gm)) {
      const header = folders.map((from) => posix.join(from, name)).find((file) => files.has(file));
      if (header && ![layer, ...MAY_USE.get(layer)].includes(layerOf(header))) {
        found.push(`${path} may not include ${header}`);
      }
    }
  }
  return found;
}

export function checkLayers() {
  const files = sources("core/*.cpp", "core/*.hpp", "wasm/*.cpp", "wasm/*.hpp");
  const texts = files.map((file) => [relative(root, file), readFileSync(file, "utf8")]);
  const found = violations(new Map(texts));
  if (found.length > 0) throw new Failure(found.join("\n"));
}
