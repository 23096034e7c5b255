// Builds the Python package beside the native library, and runs its tools.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { buildTargets } from "./cmake.mjs";
import { python, run, tool } from "./tools.mjs";

/** Installs the package into a folder of the build, and returns that folder. */
export async function buildPython() {
  const folder = await buildTargets("native", ["driftline_python"], { withPython: true });
  const site = join(folder, "site-packages");
  rmSync(site, { recursive: true, force: true });
  const args = ["--install", folder, "--component", "python", "--prefix", site];
  await run(tool("cmake"), args, { stdio: ["ignore", "ignore", "inherit"] });
  return site;
}

export async function testPython() {
  const env = { PYTHONPATH: await buildPython(), PYTHONDONTWRITEBYTECODE: "1" };
  await run(python(), ["-m", "pytest", "--quiet"], { env });
}

export const checkPythonTypes = () => run(python(), ["-m", "mypy"]);
