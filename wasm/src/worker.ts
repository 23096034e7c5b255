// The worker that one training or one helper lives in. It is bundled alone, so it can be served from anywhere.
import { Engine } from "./engine.js";
import { DriftlineError, type ErrorCode } from "./errors.js";
import { join, serve, type ThreadExports } from "./helpers.js";
import type { Code } from "./memory.js";
import { builtin } from "./node.js";
import type { Progress, Reading, Summary } from "./reports.js";
import { parseReport } from "./spelling.js";
import type { Bindings, Handle, Json, WireData } from "./wire.js";

/** How long steps may run before the worker reports and looks at its messages. */
const SLICE_MS = 50;

let core: Engine;
let training: Handle<"training">;
let threads: number | undefined;
let helper: ThreadExports;
let begun = false;
let done = false;

const progress = () => parseReport<Progress>(core.call("progress", training));

const jobs = {
  async boot(code: Code, wanted?: number) {
    core = await Engine.start(code, new URL(import.meta.url));
    threads = wanted;
  },
  start(data: WireData, options: Json) {
    training = core.call("startTraining", data, options);
    return { reading: parseReport<Reading>(core.call("reading", training)), progress: progress() };
  },
  /** Takes up to `limit` steps. */
  async advance(limit: number) {
    // A fit that ends in its first slice would be over before a helper had started.
    if (begun && !done) await core.helpers.hire(threads);
    begun = true;
    const deadline = performance.now() + SLICE_MS;
    let taken = 0;
    for (; !done && taken < limit && (taken === 0 || performance.now() < deadline); taken++) {
      done = !core.call("step", training);
    }
    return { taken, done, progress: progress() };
  },
  model: () => core.call("bestModel", training),
  preview: () => core.call("preview", training),
  summary: () => parseReport<Summary>(core.call("summary", training)),
  async leaveOneTimeOut(...args: Parameters<Bindings["leaveOneTimeOut"]>) {
    await core.helpers.hire(threads);
    return core.call("leaveOneTimeOut", ...args);
  },
  async crossValidate(...args: Parameters<Bindings["crossValidate"]>) {
    await core.helpers.hire(threads);
    return core.call("crossValidate", ...args);
  },

  join(...args: Parameters<typeof join>) {
    helper = join(...args);
  },
  serve: (worker: number, shift: number) => serve(helper, worker, shift),
};

export type Jobs = typeof jobs;
export type Request = { id: number; job: keyof Jobs; args: unknown[] };
export type Reply = { id: number } & ({ value: unknown } | { code: ErrorCode; message: string });

async function answer({ id, job, args }: Request): Promise<Reply> {
  try {
    return { id, value: await (jobs[job] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (error instanceof DriftlineError) return { id, code: error.code, message: error.message };
    return { id, code: "internal", message: String(error) };
  }
}

const port = (builtin?.("node:worker_threads").parentPort ?? globalThis) as unknown as MessagePort;
port.addEventListener("message", ({ data }: MessageEvent<Request>) => {
  void answer(data).then((reply) => port.postMessage(reply));
});
