// Starts a worker, in a browser or in Node.
import { builtin } from "./node.js";
import type { Reply, Request } from "./worker.js";

export interface Thread {
  postMessage(request: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  /** Node: whether the thread keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

export function spawn(
  url: URL,
  receive: (reply: Reply) => void,
  fail: (reason: string) => void,
): Thread {
  // A polyfill may give Node a global Worker, so a page is told by its address.
  if (builtin && (typeof Worker === "undefined" || typeof location === "undefined")) {
    // Flags such as --input-type would stop a file from loading.
    return new (builtin("node:worker_threads").Worker)(url, { execArgv: [] })
      .on("message", receive)
      .on("error", (error) => fail(String(error)));
  }
  // A worker's script must be of the page's origin, but may import from any.
  const wrapper =
    url.origin !== location.origin &&
    URL.createObjectURL(new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" }));
  const worker = new Worker(wrapper || url, { type: "module" });
  const release = () => wrapper && URL.revokeObjectURL(wrapper);
  worker.addEventListener("message", release, { once: true });
  worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => receive(data));
  worker.addEventListener("error", ({ message }) => {
    release();
    fail(message || `cannot load ${url.href}`);
  });
  return worker;
}
