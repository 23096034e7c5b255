// What the benchmarks share: running a program for its figures, and printing them.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { environment, Failure, onPath, output, root } from "../../scripts/tools.mjs";

export const scratch = join(root, "build/bench");
mkdirSync(scratch, { recursive: true });

/** The numbers on the last line that a program prints. */
export function figures(program, ...args) {
  const lines = output(program, args.map(String)).split("\n");
  return lines.at(-1).split(" ").map(Number);
}

export function pythonPeer(name, ...args) {
  const python = join(environment("peer"), "bin/python");
  return figures(python, join(root, "tests/bench/peers", name), ...args);
}

export function seconds(work) {
  const began = performance.now();
  work();
  return (performance.now() - began) / 1e3;
}

/** Bash counts the milliseconds, and GNU time, where there is one, the peak memory. */
export function timedProgram(command) {
  const time = process.platform === "linux" && onPath("time");
  const script = 'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null';
  const args = ["-c", script, "bash", ...(time ? [time, "--format=%M"] : []), ...command];
  const { status, stderr } = spawnSync("bash", args, { encoding: "utf8" });
  if (status !== 0) throw new Failure(stderr);
  const [kilobytes, user, system] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return { ms: 1e3 * (user + system), megabytes: time ? kilobytes / 1e3 : NaN };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const brief = (value) => Number(value.toPrecision(3));

/** One row of a comparison of times. */
export function versus(ours, peer, target) {
  return { "ours, ms": brief(ours), "peer, ms": brief(peer), ratio: brief(peer / ours), target };
}

export function show(title, rows) {
  console.log(`\n${title}`);
  console.table(rows);
}
