import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const LICENCES = "licences.md";

// Vite lists the licences of the page's own bundle. These two plugins add those of its workers.
// read-excel-file holds a copy of saxen, which no module's path gives away.
const workerPackages = new Set([fileURLToPath(new URL("../node_modules/saxen", import.meta.url))]);

const noteWorkerPackages = {
  name: "note-worker-packages",
  renderChunk(_, { moduleIds }) {
    for (const id of moduleIds) {
      const folder = id.match(/^.*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
      if (folder) workerPackages.add(folder);
    }
  },
};

const addWorkerLicences = {
  name: "add-worker-licences",
  writeBundle({ dir }) {
    for (const folder of [...workerPackages].sort()) {
      const read = (file) => readFileSync(join(folder, file), "utf8");
      const { name, version, license } = JSON.parse(read("package.json"));
      const heading = `## ${name} - ${version} (${license})`;
      if (readFileSync(join(dir, LICENCES), "utf8").includes(heading)) continue;
      const text = read(readdirSync(folder).find((file) => /^licen[cs]e/i.test(file)));
      appendFileSync(join(dir, LICENCES), `\n${heading}\n\n${text.trim()}\n`);
    }
  },
};

export default defineConfig({
  base: "./", // so that the site works from any folder
  plugins: [addWorkerLicences],
  worker: { format: "es", plugins: () => [noteWorkerPackages] },
  server: { headers: ISOLATION, fs: { allow: [".", "../wasm/dist", "../node_modules"] } },
  build: { target: "es2022", modulePreload: false, license: { fileName: LICENCES } },
});
