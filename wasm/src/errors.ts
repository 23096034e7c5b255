import { spellOptions } from "./spelling.js";

export type ErrorCode =
  /** The table is malformed, ambiguous or unfit for the request. */
  | "bad_table"
  /** An option or argument is unknown or out of range. */
  | "bad_option"
  /** The model file is truncated, corrupted or from a later release. */
  | "bad_model"
  /** The job is past a stated limit. */
  | "limit"
  /** Training or simulation gave no finite result. */
  | "diverged"
  /** The training was stopped before the request was answered. */
  | "stopped"
  /** The WebAssembly or the worker could not be loaded. */
  | "unavailable"
  /** A fault in Driftline itself. */
  | "internal";

/** Everything that Driftline refuses is thrown as this, with a message that names the cause. */
export class DriftlineError extends Error {
  override readonly name = "DriftlineError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  /** The options that the message names, such as "dateOrder". */
  get options(): string[] {
    const names = new Set<string>();
    spellOptions(this.message, (name) => {
      names.add(name);
      return name;
    });
    return [...names];
  }
}
