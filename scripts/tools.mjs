// Finds, installs and runs the programs that the other scripts need. It imports only Node's own
// modules, since it runs before anything is installed.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const jobs = Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();

/** A failure that its message explains in full. */
export class Failure extends Error {}

/** Runs a script's body, and reports a `Failure` without a stack trace. */
export async function main(body) {
  try {
    await body(process.argv.slice(2));
  } catch (error) {
    console.error(error instanceof Failure ? `\n${error.message}` : error);
    process.exit(1);
  }
}

/** Runs a program in the project's folder, showing its output. */
export function run(program, args, { env, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const settings = { cwd: root, stdio: "inherit", env: { ...process.env, ...env }, ...options };
    spawn(program, args, settings)
      .on("error", (error) => reject(new Failure(`Cannot run ${program}: ${error.message}`)))
      .on("close", (code) =>
        code === 0 ? resolve() : reject(new Failure(`${basename(program)} failed.`)),
      );
  });
}

/** Returns what a program prints. */
export function output(program, args, env = {}) {
  const options = { cwd: root, encoding: "utf8", env: { ...process.env, ...env } };
  return execFileSync(program, args, options).trim();
}

/** The first of these programs that is on PATH. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((file) => {
      try {
        accessSync(file, constants.X_OK);
        return statSync(file).isFile();
      } catch {
        return false;
      }
    });
}

/** The folder of a group of environment.yml, installed on first use. */
export function environment(group) {
  const options = { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  const { status, stdout } = spawnSync("sh", ["scripts/environment.sh", group], options);
  if (status !== 0) throw new Failure(`The "${group}" group of environment.yml is not installed.`);
  return stdout.trim();
}

/** The Python that has the package's tools and libraries. */
export const python = () => join(environment("wheel"), "bin/python");

// Formatters and linters change their minds between releases, so theirs must match.
const tools = {
  cmake: { group: "tool", suits: (major, minor) => major > 3 || minor >= 25 },
  ctest: { group: "tool", suits: (major, minor) => major > 3 || minor >= 25 },
  ninja: { group: "tool", suits: () => true },
  emcc: { group: "tool", suits: (major) => major >= 4 },
  "clang-format": { group: "tool", suits: (major) => major === 21 },
  "clang-tidy": { group: "lint", suits: (major) => major === 22 },
  ruff: { group: "python", suits: (_, minor) => minor === 16 },
};

/**
 * The user's own copy of a tool where it suits, else ours. Ours is called by its full path and
 * never put on PATH, where its node and clang would shadow the user's.
 */
export function tool(name) {
  const { group, suits } = tools[name];
  const own = onPath(name);
  const version = own && spawnSync(own, ["--version"], { encoding: "utf8" }).stdout;
  const [, major, minor] = version?.match(/(\d+)\.(\d+)\.\d+/) ?? [];
  return major && suits(Number(major), Number(minor)) ? own : join(environment(group), "bin", name);
}

/** Installs the lock file's packages unless the right versions are there. */
export async function installPackages() {
  const read = (file) => JSON.parse(readFileSync(join(root, file), "utf8")).packages;
  const record = "node_modules/.package-lock.json";
  const installed = existsSync(join(root, record)) ? read(record) : {};
  const complete = Object.entries(read("package-lock.json")).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  if (!complete) await run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
}

/** Runs a program that one of those packages provides. */
export function runPackage(name, args, options) {
  return run(join(root, "node_modules/.bin", name), args, options);
}
