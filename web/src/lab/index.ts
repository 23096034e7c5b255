import { wrap, type Remote } from "comlink";
import type { Jobs } from "./worker";

export type Lab = Remote<Jobs>;

/**
 * A worker for whatever is too slow for the page's own thread and is not training. Each view has
 * its own, so that a large table holds up no other.
 */
export function openLab(report: (error: unknown) => void): Lab {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.addEventListener("error", () => report("A part of the page failed to load. Reload it."));
  return wrap<Jobs>(worker);
}
