// Emscripten's loader, which scripts/package.mjs bundles in under this name.
declare module "driftline-glue" {
  export default function createModule(settings: {
    /** The bindings call this to hand over a table. */
    copyTable(spans: Uint32Array): unknown;
    wasmMemory: WebAssembly.Memory;
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ): void;
  }): Promise<Record<string, (...args: unknown[]) => unknown>>;
}
