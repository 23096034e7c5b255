import type { Evaluation } from "./reports.js";
import { parseReport } from "./spelling.js";
import { Table } from "./table.js";
import type { WireEvaluation } from "./wire.js";

/** @internal */
export function toEvaluation({ report, rows }: WireEvaluation): Evaluation {
  return { ...parseReport<Evaluation>(report), ...(rows && { rows: new Table(rows) }) };
}
