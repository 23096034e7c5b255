// These compile the core from scratch, so only `npm run test:install` runs them.
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { output, python, root, run, tool } from "../../scripts/tools.mjs";
import { scratch } from "../support.mjs";

const OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"];

async function expectInstalls(source) {
  const { folder, remove } = scratch();
  onTestFinished(remove);
  const env = { PATH: [process.env.PATH, dirname(tool("cmake"))].join(delimiter) };
  const pip = (...args) => run(python(), ["-m", "pip", ...args, ...OFFLINE], { cwd: folder, env });
  await pip("install", "--target", "site", await source(pip, folder));
  const script = `import driftline, sys
data = driftline.simulate("ou", count=30)
forecast = driftline.fit(data, model="linear").forecast(data, times=0.5, until=0)
print(len(forecast), driftline.__file__.startswith(sys.argv[1]))`;
  expect(output(python(), ["-c", script, folder], { PYTHONPATH: join(folder, "site") })).toBe(
    "30 True",
  );
}

test("a wheel installs outside the checkout", { timeout: 1_800_000 }, () =>
  expectInstalls(async (pip, folder) => {
    await pip("wheel", root);
    return readdirSync(folder).find((name) => name.endsWith(".whl"));
  }),
);

test("the last commit installs from a git URL", { timeout: 1_800_000 }, () =>
  expectInstalls(() => `git+${pathToFileURL(root)}`),
);
