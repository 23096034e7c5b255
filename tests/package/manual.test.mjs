import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { root } from "../../scripts/tools.mjs";
import { scratch } from "../support.mjs";

const page = readFileSync(join(root, "docs/javascript.md"), "utf8");
const readme = readFileSync(join(root, "README.md"), "utf8");
const examples = [...(page + readme).matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);

const { folder, remove } = scratch();
mkdirSync(join(folder, "node_modules"));
symlinkSync(root, join(folder, "node_modules/driftline"));
afterAll(remove);

test("the page names everything that the package exports", async () => {
  for (const name of Object.keys(await import("driftline"))) expect(page).toContain(`\`${name}`);
  expect(examples.length).toBeGreaterThan(3);
});

// In order and in one folder, since a later example may read an earlier one's file.
test.each(examples.map((code, index) => [index + 1, code]))("example %i runs", (_, code) => {
  writeFileSync(join(folder, "example.mjs"), code);
  const printed = execFileSync(process.execPath, ["example.mjs"], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(printed).toMatch(/\S/);
  expect(printed).not.toMatch(/undefined|NaN/);
});
