import { execFileSync } from "node:child_process";
import { fit, simulate } from "driftline";
import { expect } from "vitest";
import { root } from "../../scripts/tools.mjs";

/** Small enough to train in a moment. */
export const SMALL = { steps: 20, width: 16, depth: 1, seed: 1 };

export async function pathExample() {
  const data = await simulate("ou", { count: 60, seed: 1 });
  return { data, model: await fit(data, SMALL) };
}

export async function snapshotExample() {
  const data = await simulate("linear", { count: 200, seed: 1 });
  return { data, model: await fit(data, { steps: 150, drift: "affine", sigma: 1, seed: 1 }) };
}

export const failure = (code, message) => ({
  name: "DriftlineError",
  code,
  message: expect.stringMatching(message),
});

/** What a module prints when it runs in a process of its own. */
export function inNewNode(script) {
  const args = ["--input-type=module", "--eval", script];
  return execFileSync(process.execPath, args, {
    cwd: root,
    encoding: "utf8",
    timeout: 120_000,
  }).trim();
}
