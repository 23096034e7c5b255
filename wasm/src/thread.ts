// Starts a worker, in a browser or in Node.
import { builtin } from "./node.js";
import type { Reply, Request } from "./worker.js";

/** A thread takes longer to start than a small fit to run, so a loop of fits shares one. */
const HANDOVER_MS = 100;

interface Owner {
  receive(reply: Reply): void;
  fail(reason: string): void;
}

export interface Thread {
  owner?: Owner;
  postMessage(request: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  /** Node: whether the thread keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

const offered = new Map<Thread, ReturnType<typeof setTimeout>>();

function spawn(receive: Owner["receive"], fail: Owner["fail"]): Thread {
  // Written as an asset's address, which bundlers copy and rewrite.
  const url = new URL("./worker.js", import.meta.url);
  if (builtin && typeof Worker === "undefined") {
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

function withdraw(thread: Thread): Thread {
  clearTimeout(offered.get(thread));
  offered.delete(thread);
  return thread;
}

/** A thread that has just been offered, or else a new one. */
export function takeThread(owner: Owner): Thread {
  const [idle] = offered.keys();
  const thread: Thread = idle
    ? withdraw(idle)
    : spawn(
        (reply) => thread.owner?.receive(reply),
        (reason) => thread.owner?.fail(reason),
      );
  thread.owner = owner;
  return thread;
}

/** Ends an idle thread, unless it is taken at once. */
export function offerThread(thread: Thread): void {
  thread.owner = undefined;
  const timer = setTimeout(() => withdraw(thread).terminate(), HANDOVER_MS);
  timer.unref?.(); // only Node's has this
  offered.set(thread, timer);
}
