// The formatters and linters.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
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
  await run(tool("ruff"), ["format", ...(write ? [] : ["--check"]), ...sources("*.py")]);
  await runPackage("prettier", [write ? "--write" : "--check", "--log-level=warn", "."]);
}

// The bindings compile only for WebAssembly, so clang-tidy is told what em++ tells clang.
function wasmArguments() {
  const sysroot = join(emscripten().config("CACHE"), "sysroot");
  return [
    "--target=wasm32-unknown-emscripten",
    `--sysroot=${sysroot}`,
    ...["-Xclang", "-iwithsysroot/include/compat"],
  ].map((argument) => `--extra-arg=${argument}`);
}

/** Runs clang-tidy on every C++ source, or on those whose path holds one of `filters`. */
export async function tidy(filters = []) {
  const program = tool("clang-tidy");
  const native = ["-p", await configure("native")];
  const wasm = ["-p", await configure("wasm"), ...wasmArguments()];
  const queue = sources("*.cpp").filter(
    (file) => filters.length === 0 || filters.some((filter) => file.includes(filter)),
  );
  const failed = [];
  const work = async () => {
    for (let file; (file = queue.pop());) {
      const isWasm = file.startsWith(join(root, "wasm"));
      const args = ["--quiet", ...(isWasm ? wasm : native), file];
      await promisify(execFile)(program, args, { maxBuffer: Infinity }).catch((error) => {
        console.error(error.stdout || error.message);
        failed.push(file);
      });
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
  if (failed.length > 0) throw new Failure(`clang-tidy objects to:\n${failed.join("\n")}`);
}
