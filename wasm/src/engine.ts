import createModule from "driftline-glue";
import { DriftlineError, type ErrorCode } from "./errors.js";
import { Helpers, type ThreadExports } from "./helpers.js";
import { newMemory, type Code } from "./memory.js";
import { fromCore } from "./spelling.js";
import { copyTable, type Bindings, type Handle } from "./wire.js";

type Exports = Awaited<ReturnType<typeof createModule>>;
type Outcome<Value> = { value: Value } | { code: ErrorCode; message: string };

/** Parsed models that stay in WebAssembly's memory, so that a forecast need not parse its own. */
const KEPT_MODELS = 8;

/** One instance of the core, whose failures are thrown as `DriftlineError`. */
export class Engine {
  /** It has trapped, so its memory cannot be trusted. */
  broken = false;

  readonly helpers: Helpers;

  readonly #exports: Exports;
  /** The most recently used is last. */
  readonly #models = new Map<symbol, Handle<"model">>();

  private constructor(exports: Exports, helpers: Helpers) {
    this.#exports = exports;
    this.helpers = helpers;
  }

  /** `script` is the address of worker.js. */
  static start(code: Code, script: URL): Promise<Engine> {
    return new Promise((resolve, reject) => {
      const memory = newMemory(code.shared);
      let core: ThreadExports;
      createModule({
        copyTable,
        wasmMemory: memory,
        instantiateWasm: (imports, receive) =>
          void WebAssembly.instantiate(code.module, imports).then((instance) => {
            core = instance.exports as unknown as ThreadExports;
            receive(instance);
          }, reject),
      }).then(
        (exports) => resolve(new Engine(exports, new Helpers(script, code, memory, core))),
        reject,
      );
    });
  }

  call<Name extends keyof Bindings>(name: Name, ...args: Parameters<Bindings[Name]>) {
    let outcome: Outcome<ReturnType<Bindings[Name]>>;
    try {
      outcome = this.#exports[name](...args) as typeof outcome;
    } catch (cause) {
      this.broken = true;
      throw new DriftlineError("internal", `${name} failed: ${String(cause)}`, { cause });
    }
    if ("code" in outcome) throw new DriftlineError(outcome.code, fromCore(outcome.message));
    return outcome.value;
  }

  /** The parsed form of a model's bytes, valid until the next call of this method. */
  model(key: symbol, bytes: Uint8Array): Handle<"model"> {
    const handle = this.#models.get(key) ?? this.call("load", bytes);
    this.#models.delete(key);
    this.#models.set(key, handle);
    for (const [oldest, stale] of this.#models) {
      if (this.#models.size <= KEPT_MODELS) break;
      stale.delete();
      this.#models.delete(oldest);
    }
    return handle;
  }
}
