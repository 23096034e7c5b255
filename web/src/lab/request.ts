// What the page asks of the lab. Every job is given all of it, so the lab only remembers results.
import type { Options, Summary, TableOptions } from "driftline";
import type { ROLE_LABELS } from "../basics/spelling";

export interface OwnTable {
  /** Tells it from another file of the same name. */
  id: number;
  name: string;
  /** Its text. */
  contents: Blob;
  /** The visitor has no file of this text, since it is an example, a paste or a sheet. */
  madeHere?: boolean;
  workbook?: { contents: Blob; sheets: string[]; sheet: string };
}

export type Role = keyof typeof ROLE_LABELS | "unused";

/** What the visitor has said about a table. The reader works out the rest anew each time. */
export interface Corrections {
  roles: [column: string, role: Role][];
  /** The options that are not roles, such as `dateOrder`. */
  options: TableOptions;
  /** The columns of a model from elsewhere are not to be used. */
  afresh?: boolean;
}

export interface Source {
  table: OwnTable;
  corrections: Corrections;
}

export interface OwnModel {
  id: number;
  bytes: Uint8Array<ArrayBuffer>;
  summary?: Summary;
  unfinished?: boolean;
  /** This says what the model was trained on, unless it came from a file. */
  origin?: { table: Pick<OwnTable, "id" | "name">; corrections?: Corrections; options: Options };
}

/** An event that the table lacks, or that replaces the table's own at that time. */
export interface PlannedEvent {
  subject: string;
  event: string;
  time: string;
  amount: number;
}

/** The chart, the table of numbers, the download and the code samples all answer one request. */
export interface Request {
  source: Source;
  model?: OwnModel;
  job: "forecast" | "fill" | "test" | "fates";
  options: { times?: string; ahead?: string; until?: string; level?: number; label?: string };
  plan: PlannedEvent[];
}

export const sourceKey = ({ table, corrections }: Source) => [table.id, corrections];

export const isTrainedOn = (model: OwnModel | undefined, { table }: Source) =>
  model?.origin?.table.id === table.id;

/** A model has seen its own table, so only models that are trained again can be tested on it. */
export const retrains = ({ job, model, source }: Request) =>
  job === "test" && isTrainedOn(model, source);

/** These options describe a file's bytes, and so do not hold for a table that the page wrote. */
export const forRewritten = <Given extends TableOptions>(options: Given): Given => ({
  ...options,
  header: undefined,
  encoding: undefined,
  decimal: options.decimal && "point",
});
