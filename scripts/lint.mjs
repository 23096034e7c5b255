// The formatters and linters.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { configure, emscripten } from "./cmake.mjs";
import { Failure, jobs, output, root, run, runPackage, tool } from "./tools.mjs";

/** Lists the project's files that match, whether or not they are committed yet. */
export function sources(...patterns) {
  return output("git", ["ls-files", "-z", "-co", "--exclude-standard", ...patterns])
    .split("\0")
    .map((file) => file && join(root, file))
    .filter(existsSync);
}

/** Checks the layout of all code or, with `write`, mends it. */
export async function format({ write = false } = {}) {
  const mode = write ? ["-i"] : ["--dry-run", "--Werror"];
  await run(tool("clang-format"), [...mode, ...sources("*.cpp", "*.hpp")]);
  await run(tool("ruff"), ["format", ...(write ? [] : ["--check"]), ...sources("*.py", "*.pyi")]);
  await runPackage("prettier", [write ? "--write" : "--check", "--log-level=warn", "."]);
}

// The bindings compile only for WebAssembly, so clang-tidy is told what em++ tells clang.
function wasmArguments() {
  const sysroot = join(emscripten().config("CACHE"), "sysroot");
  return [
    "--target=wasm32-unknown-emscripten",
    `--sysroot=${sysroot}`,
    ...["-Xclang", "-iwithsysroot/include/compat"],
    ...["-matomics", "-mbulk-memory"],
  ]
    .map((argument) => `--extra-arg=${argument}`)
    .concat("--removed-arg=-sSHARED_MEMORY");
}

/** Lists what a build compiles, with the arguments that let clang-tidy read each file. */
async function compiled(preset, extra = []) {
  const folder = await configure(preset, { withPython: preset === "native" });
  const commands = JSON.parse(readFileSync(join(folder, "compile_commands.json"), "utf8"));
  return [...new Set(commands.map(({ file }) => file))].map((file) => ({
    file,
    args: ["--quiet", `--config-file=${join(root, ".clang-tidy")}`, "-p", folder, ...extra, file],
  }));
}

/** Runs clang-tidy on every C++ source, in the groups in which they are compiled. */
export async function tidy() {
  const program = tool("clang-tidy");
  const bindings = await compiled("wasm", wasmArguments());
  const queue = [
    ...bindings.filter(({ file }) => file.startsWith(join(root, "wasm"))),
    ...(await compiled("native")).filter(
      ({ file }) => file.startsWith(root) && !file.startsWith(join(root, "build/native/tests")),
    ),
  ].reverse();
  // The fuzzers are built only on request, so clang-tidy borrows their neighbours' flags.
  for (const file of sources("tests/fuzz/*.cpp")) {
    queue.unshift({ file, args: ["--quiet", "-p", join(root, "build/native"), file] });
  }
  const failed = [];
  const work = async () => {
    for (let job; (job = queue.pop());) {
      const { file, args } = job;
      await promisify(execFile)(program, args, { maxBuffer: Infinity }).catch((error) => {
        console.error(error.stdout || error.message);
        failed.push(file);
      });
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  if (failed.length > 0) throw new Failure(`clang-tidy objects to:\n${failed.join("\n")}`);
}
