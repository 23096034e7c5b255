// These are the values that cross into WebAssembly. The other side is wasm/bindings.
import type { Leads, Time, Times } from "./options.js";

export interface WireColumn {
  name: string;
  /** NaN is an empty cell. */
  cells: Float64Array;
  /** In a column of text, each cell is an index into these, which stay packed until asked for. */
  labels?: Uint8Array;
}

export interface WireTable {
  columns: WireColumn[];
  notes: readonly string[];
  /** Its text is as the user gave it, and may stand for numbers or gaps. */
  unread?: boolean;
}

/** CSV bytes, or columns. */
export type WireData = Uint8Array | WireTable;

/** Numbers, or text for the core to parse. */
export type WireTimes = Float64Array | string;

export type Json = string;

export interface WireEvaluation {
  report: Json;
  rows?: WireTable;
}

/** A job that applies a model to data, at the times given or else at those that suit the data. */
type AtTimes = (
  model: Handle<"model">,
  data: WireData,
  times: WireTimes | undefined,
  options: Json,
) => WireTable;

type AtPoints = (model: Handle<"model">, points: WireData) => WireTable;

/** A C++ object. embind frees a tracker or a training once it is garbage, but not a model. */
export interface Handle<Type extends string> {
  readonly type?: Type;
  delete(): void;
}

export interface Bindings {
  memorySize(): number;
  checkCsvSize(bytes: number): void;
  read(data: WireData, options: Json): WireTable;
  tidy(data: WireData, options: Json): WireTable;
  write(data: WireData): Uint8Array;
  inspect(data: WireData, options: Json): Json;
  formatTime(time: number, pattern: string, offset: number): string;
  systems(): Json;
  simulate(system: string, times: WireTimes | undefined, options: Json): WireTable;
  truth(system: string, data: WireData, times: WireTimes, options: Json): WireTable;

  load(bytes: Uint8Array): Handle<"model">;
  info(model: Handle<"model">): Json;
  forecast: AtTimes;
  fill: AtTimes;
  sample: AtTimes;
  fates: AtTimes;
  evaluate(model: Handle<"model">, data: WireData, options: Json): WireEvaluation;
  tidyFor(model: Handle<"model">, data: WireData, options: Json): WireTable;
  drift: AtPoints;
  noise: AtPoints;
  growth: AtPoints;
  track(model: Handle<"model">): Handle<"tracker">;
  observe(
    tracker: Handle<"tracker">,
    time: number | string,
    names: string[],
    cells: number[],
  ): void;
  /** `band` is empty for the usual one. */
  forecastTracked(tracker: Handle<"tracker">, times: WireTimes, band: Json): WireTable;

  startTraining(data: WireData, options: Json): Handle<"training">;
  step(training: Handle<"training">): boolean;
  reading(training: Handle<"training">): Json;
  progress(training: Handle<"training">): Json;
  summary(training: Handle<"training">): Json;
  bestModel(training: Handle<"training">): Uint8Array<ArrayBuffer>;
  preview(training: Handle<"training">): Uint8Array<ArrayBuffer>;
  leaveOneTimeOut(data: WireData, options: Json): WireEvaluation;
  crossValidate(data: WireData, options: Json, request: Json): WireEvaluation;
}

/**
 * Writes JSON that keeps typed arrays as lists. NaN and an invalid date would become null, which
 * means "not given", so they cross as text for the core to refuse.
 */
export function toJson(options: unknown): Json {
  return JSON.stringify(
    options ?? {},
    function (this: Record<string, unknown>, key, value: unknown) {
      if (value === null && this[key] !== null) return "Invalid Date";
      if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
      const isOdd = typeof value === "bigint" || (typeof value === "number" && !isFinite(value));
      return isOdd ? String(value) : value;
    },
  );
}

/** A date crosses as ISO text, and anything else that is no time as text for the core to refuse. */
export function toWireTime(time: Time): number | string {
  return typeof time === "number" ? time : String((time as Partial<Date>)?.toJSON?.() ?? time);
}

/** An empty list crosses as empty text, which the core refuses, and never as "no times given". */
export function toWireTimes(times?: Times | Leads): WireTimes {
  if (typeof times !== "object") return String(times ?? "");
  if (!times?.length) return "";
  if (times instanceof Float64Array) return times;
  const list = Array.from<Time>(times).map(toWireTime);
  return list.every((time) => typeof time === "number") ? new Float64Array(list) : list.join();
}

export const toOptionalTimes = (times?: Times | Leads | null) =>
  times === undefined || times === null ? undefined : toWireTimes(times);

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Packed text is UTF-8, with a NUL after each item. */
export const pack = (texts: string[]) =>
  new TextEncoder().encode(texts.map((text) => `${text.replaceAll("\0", " ")}\0`).join(""));
export const unpack = (packed: Uint8Array) => decoder.decode(packed).split("\0").slice(0, -1);

/**
 * Copies a table out of WebAssembly's memory, of which `spans` is a view. It holds pairs of an
 * address and a length: the packed names and notes, then each column's cells and packed labels.
 */
export function copyTable(spans: Uint32Array): WireTable {
  const { buffer } = spans;
  const bytesAt = (at: number) => new Uint8Array(buffer, spans[at], spans[at + 1]);
  const headings = unpack(bytesAt(0).slice()); /* A decoder refuses shared memory. */
  const columns: WireColumn[] = [];
  for (let at = 2; at < spans.length; at += 4) {
    columns.push({
      name: headings[columns.length],
      cells: new Float64Array(new Float64Array(buffer, spans[at], spans[at + 1])),
      labels: spans[at + 3] > 0 ? bytesAt(at + 2).slice() : undefined,
    });
  }
  return { columns, notes: headings.slice(columns.length) };
}
