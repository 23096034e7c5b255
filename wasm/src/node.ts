/**
 * Node's own modules, or undefined in a browser. They are not imported, so that bundlers never
 * see them.
 */
export const builtin: typeof process.getBuiltinModule | undefined =
  // Not `process`, which some bundlers would replace.
  globalThis.process?.getBuiltinModule?.bind(globalThis.process);
