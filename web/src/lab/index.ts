import { wrap, type Remote } from "comlink";
import type { ReadSheet } from "./workbook";
import type { Jobs } from "./worker";

export type Lab = Pick<Remote<Jobs>, keyof Jobs>;

/** Returns the function that awaits a job of this worker, and rejects it if the worker fails. */
function watch(worker: Worker, onFailure?: () => void) {
  worker.addEventListener("error", () => onFailure?.());
  return <Result>(job: Promise<Result>) =>
    new Promise<Result>((resolve, reject) => {
      const fail = () => reject(new Error("A part of the page could not be loaded. Try again."));
      worker.addEventListener("error", fail);
      void job.then(resolve, reject).finally(() => worker.removeEventListener("error", fail));
    });
}

/**
 * A worker for whatever is too slow for the page's own thread and is not training. Each view has
 * its own, so that a large table holds up no other. It starts with its first job, and again with
 * the first job after a failure.
 */
export function openLab(): Lab {
  type Call = (name: string, inputs: unknown[]) => Promise<unknown>;
  let call: Call | undefined;
  const start = (): Call => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const jobs = wrap<Record<string, (...inputs: unknown[]) => unknown>>(worker);
    const outcome = watch(worker, () => {
      worker.terminate();
      call = undefined;
    });
    return (name, inputs) => outcome(jobs[name](...inputs));
  };
  return new Proxy({} as Lab, {
    get:
      (_, name: string) =>
      (...inputs: unknown[]) =>
        (call ??= start())(name, inputs),
  });
}

/** Turns a sheet of an Excel workbook into CSV. Its worker, with the library, is loaded only now. */
export async function readWorkbook(file: Blob, sheet?: string) {
  const worker = new Worker(new URL("./workbook.ts", import.meta.url), { type: "module" });
  try {
    return await watch(worker)(wrap<ReadSheet>(worker)(file, sheet));
  } finally {
    worker.terminate();
  }
}
