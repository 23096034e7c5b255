/**
 * Node's own modules, or undefined in a browser. They are not imported, so that bundlers never
 * see them.
 */
export const builtin: typeof process.getBuiltinModule | undefined =
  // The name `process` is avoided, since some bundlers would replace it.
  globalThis.process?.getBuiltinModule?.bind(globalThis.process);
