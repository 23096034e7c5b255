// What crosses into WebAssembly: the other side is wasm/bindings.

export interface WireColumn {
  name: string;
  /** NaN is an empty cell. */
  cells: Float64Array;
  /** In a column of text, each cell is an index into these. */
  labels: string[];
}

export interface WireTable {
  columns: WireColumn[];
  notes: string[];
}

/** CSV bytes, or columns. */
export type WireData = Uint8Array | WireTable;

export type Json = string;

/** A C++ object. embind frees a tracker or a training once it is garbage, but not a model. */
export interface Handle<Type extends string> {
  readonly type?: Type;
  delete(): void;
}

export interface Bindings {
  memorySize(): number;
  read(data: WireData, options: Json): WireTable;
  tidy(data: WireData, options: Json): WireTable;
  write(data: WireData): Uint8Array;
  inspect(data: WireData, options: Json): Json;
  formatTime(time: number, pattern: string, offset: number): string;
  systems(): Json;
  simulate(system: string, options: Json): WireTable;
  truth(system: string, data: WireData, options: Json): WireTable;

  load(bytes: Uint8Array): Handle<"model">;
  info(model: Handle<"model">): Json;
  forecast(model: Handle<"model">, data: WireData, options: Json): WireTable;
  samplePaths(model: Handle<"model">, data: WireData, options: Json): WireTable;
  evaluate(model: Handle<"model">, data: WireData, options: Json): Json;
  tidyFor(model: Handle<"model">, data: WireData, options: Json): WireTable;
  drift(model: Handle<"model">, points: WireData): WireTable;
  track(model: Handle<"model">): Handle<"tracker">;
  observe(tracker: Handle<"tracker">, observation: Json): boolean;
  forecastTracked(tracker: Handle<"tracker">, options: Json): WireTable;

  startTraining(data: WireData, options: Json): Handle<"training">;
  step(training: Handle<"training">): boolean;
  reading(training: Handle<"training">): Json;
  progress(training: Handle<"training">): Json;
  summary(training: Handle<"training">): Json;
  bestModel(training: Handle<"training">): Uint8Array<ArrayBuffer>;
  preview(training: Handle<"training">): Uint8Array<ArrayBuffer>;
  leaveOneTimeOut(data: WireData, options: Json): Json;
}

/** JSON that keeps typed arrays as lists, and NaN as text for the core to refuse by name. */
export function toJson(options: unknown): Json {
  return JSON.stringify(options ?? {}, (_, value: unknown) => {
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
    const isOdd = typeof value === "bigint" || (typeof value === "number" && !isFinite(value));
    return isOdd ? String(value) : value;
  });
}
