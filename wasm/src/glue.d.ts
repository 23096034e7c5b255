// Emscripten's loader, which scripts/package.mjs bundles in under this name.
declare module "driftline-glue" {
  export default function createModule(settings: {
    /** For the bindings to call. */
    copyTable(spans: Uint32Array): unknown;
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ): void;
  }): Promise<Record<string, (...args: unknown[]) => unknown>>;
}
