// Builds the presets of CMakePresets.json.
import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { jobs, onPath, output, python, root, run, tool } from "./tools.mjs";

/** Where Emscripten is, and the variables that it runs with. */
export function emscripten() {
  const emcc = tool("emcc");
  const env = { EMSCRIPTEN_ROOT: dirname(realpathSync(emcc)) };
  const python = join(dirname(emcc), "python3");
  if (existsSync(python)) env.EMSDK_PYTHON = process.env.EMSDK_PYTHON ?? python;
  const config = (name) => output(join(env.EMSCRIPTEN_ROOT, "em-config"), [name], env);
  return { env, config };
}

const variables = (preset) => (preset === "wasm" ? emscripten().env : {});

/** Configures a preset where needed, and returns its folder. The Python package stays once added. */
export async function configure(preset, { withPython = false } = {}) {
  const folder = join(root, "build", preset);
  const env = variables(preset);
  const args = [
    `--preset=${preset}`,
    `-DCMAKE_MAKE_PROGRAM=${tool("ninja")}`,
    `-DCMAKE_CXX_COMPILER_LAUNCHER=${onPath("ccache") ?? ""}`,
  ];
  // CMake keeps the compiler that it first found, so other tools need a fresh cache.
  const stamp = join(folder, "configured-with.json");
  const wanted = JSON.stringify([args, env]);
  const previous = existsSync(stamp) ? readFileSync(stamp, "utf8") : undefined;
  if (previous && previous !== wanted) rmSync(folder, { recursive: true });
  if (withPython) args.push("-DDRIFTLINE_PYTHON=ON", `-DPython_EXECUTABLE=${python()}`);
  await run(tool("cmake"), [...args, "--log-level=WARNING", "-Wno-dev"], { env });
  writeFileSync(stamp, wanted);
  return folder;
}

/** Builds these targets of a preset, or all of them, and returns the folder that they land in. */
export async function buildTargets(preset, targets = [], options = {}) {
  const folder = await configure(preset, options);
  const args = ["--build", folder, "--parallel", String(jobs)];
  if (targets.length > 0) args.push("--target", ...targets);
  await run(tool("cmake"), args, { env: variables(preset) });
  return folder;
}
