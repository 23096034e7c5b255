import { collectTrackers } from "./collector.js";
import { toBytes, toWire, type Bytes, type Data } from "./data.js";
import type { Engine } from "./engine.js";
import { DriftlineError } from "./errors.js";
import { toEvaluation } from "./evaluation.js";
import type {
  BandOptions,
  EvaluateOptions,
  FateOptions,
  FillOptions,
  SampleOptions,
  ForecastOptions,
  TableOptions,
  ThreadOptions,
  Time,
  Times,
} from "./options.js";
import type { Evaluation, ModelInfo, Summary } from "./reports.js";
import { engine, withHelpers } from "./runtime.js";
import { parseReport } from "./spelling.js";
import { Table } from "./table.js";
import {
  toJson,
  toOptionalTimes,
  toWireTime,
  toWireTimes,
  type Handle,
  type WireData,
} from "./wire.js";

const isEmpty = (cell: unknown) => Number.isNaN(cell ?? NaN);

/** Helpers take about as long to start as one thread needs for this much data. */
const LARGE_BYTES = 300_000;
const SLOW_MS = 60;

const bytesOf = (data: WireData) =>
  "columns" in data
    ? data.columns.reduce((sum, { cells }) => sum + cells.byteLength, 0)
    : data.length;

/** Follows one path, an observation at a time, at a cost that does not grow with its history. */
export class Tracker {
  readonly #core: Engine;
  readonly #handle: Handle<"tracker">;

  /** @internal */
  constructor(core: Engine, handle: Handle<"tracker">) {
    this.#core = core;
    this.#handle = handle;
  }

  /** Takes coordinates, covariates and events by name. Times must increase. */
  observe(time: Time, values: Readonly<Record<string, number | null | undefined>>): void {
    const names = Object.keys(values ?? {}).filter((name) => !isEmpty(values[name]));
    const cells = names.map((name) => values[name]!);
    if (typeof values !== "object" || cells.some((cell) => typeof cell !== "number")) {
      throw new DriftlineError("bad_option", "values must be an object of numbers by column name");
    }
    this.#core.call("observe", this.#handle, toWireTime(time), names, cells);
  }

  /** Forecasts from the observations so far, at times from the last of them on. */
  forecast(times: Times, options?: BandOptions): Table {
    const other = Object.keys(options ?? {}).find((key) => key !== "level" && key !== "quantiles");
    if (other !== undefined) {
      const message = `there is no option "${other}"; the options are \`level\`, \`quantiles\``;
      throw new DriftlineError("bad_option", message);
    }
    const band = options ? toJson(options) : "";
    return new Table(this.#core.call("forecastTracked", this.#handle, toWireTimes(times), band));
  }
}

/** A trained model. It never changes, and dropping it frees it. */
export class Model {
  /** After a finished training, this has its stopping reason and its held-out scores. */
  readonly summary?: Summary;

  readonly #key = Symbol();
  readonly #bytes: Uint8Array<ArrayBuffer>;
  /** These jobs are slow even on a small table, or were so the last time. */
  readonly #slow = new Set(["fates"]);

  /** @internal */
  constructor(bytes: Uint8Array<ArrayBuffer>, summary?: Summary) {
    this.#bytes = bytes;
    this.summary = summary;
  }

  /**
   * Paths: `id,time,<c>,<c>_lower,<c>_upper,...`, with a band. Snapshots:
   * `time,<coordinates...>`, every point of the latest snapshot moved to each time.
   */
  forecast(data: Data, options?: ForecastOptions): Promise<Table> {
    return this.#atTimes("forecast", data, options);
  }

  /**
   * Paths: `id,draw,time,<coordinates...>`, whole futures. Snapshots: `id,time,<coordinates...>`, a
   * path from each member of the latest snapshot, which keeps its id, conditions and labels.
   */
  sample(data: Data, options?: SampleOptions): Promise<Table> {
    return this.#atTimes("sample", data, options);
  }

  /** Another name for `sample`. */
  samplePaths(data: Data, options?: SampleOptions): Promise<Table> {
    return this.sample(data, options);
  }

  /**
   * Paths only: as a forecast, but from earlier and later measurements. With no times, it gives the
   * table's own rows with their empty cells filled.
   */
  fill(data: Data, options?: FillOptions): Promise<Table> {
    return this.#atTimes("fill", data, options);
  }

  /** Scores forecasts of the data, beside baselines. */
  async evaluate(data: Data, options?: EvaluateOptions): Promise<Evaluation> {
    return this.#share("evaluate", data, options, (core, wire) =>
      toEvaluation(core.call("evaluate", this.#in(core), wire, toJson(options))),
    );
  }

  /** As the function `tidy`, with this model's columns. */
  async tidy(data: Data, options?: TableOptions): Promise<Table> {
    const [wire, core] = await Promise.all([toWire(data, options), engine()]);
    return new Table(core.call("tidyFor", this.#in(core), wire, toJson(options)));
  }

  /** Paths only. */
  async track(): Promise<Tracker> {
    await collectTrackers();
    const core = await engine();
    return new Tracker(core, core.call("track", this.#in(core)));
  }

  /**
   * Snapshots only: each member's chance of having each label at a later time, or of descending from
   * it at an earlier one.
   */
  fates(data: Data, options: FateOptions): Promise<Table> {
    return this.#atTimes("fates", data, options);
  }

  /** An SDE's drift at each row, which has the coordinates, any conditions and perhaps the time. */
  drift(points: Data): Promise<Table> {
    return this.#atPoints("drift", points);
  }

  /** An SDE's noise at each row, laid out as the drift is. */
  noise(points: Data): Promise<Table> {
    return this.#atPoints("noise", points);
  }

  /** Snapshots only: the column `growth`, with the rate at which a member at each row multiplies. */
  growth(points: Data): Promise<Table> {
    return this.#atPoints("growth", points);
  }

  async info(): Promise<ModelInfo> {
    const core = await engine();
    return parseReport<ModelInfo>(core.call("info", this.#in(core)));
  }

  /** The bytes of a safetensors file, which `load` and the command line read. */
  save(): Promise<Uint8Array<ArrayBuffer>> {
    return Promise.resolve(this.#bytes.slice());
  }

  async #atTimes(
    job: "forecast" | "fill" | "sample" | "fates",
    data: Data,
    options?: ForecastOptions,
  ) {
    const { times, ahead, ...rest } = options ?? {};
    const request = toJson({ ...rest, ahead: toOptionalTimes(ahead) });
    return this.#share(
      job,
      data,
      options,
      (core, wire) =>
        new Table(core.call(job, this.#in(core), wire, toOptionalTimes(times), request)),
    );
  }

  /** Does a job on the calling thread, with helpers if they are asked for or worth their start. */
  async #share<Result>(
    job: string,
    data: Data,
    options: (TableOptions & ThreadOptions) | undefined,
    work: (core: Engine, wire: WireData) => Result,
  ): Promise<Result> {
    const [wire, core] = await Promise.all([toWire(data, options), engine()]);
    const timed = (core: Engine) => {
      const began = performance.now();
      const result = work(core, wire);
      if (performance.now() - began > SLOW_MS) this.#slow.add(job);
      else this.#slow.delete(job);
      return result;
    };
    const threads = options?.threads;
    const helped = threads ? threads > 1 : this.#slow.has(job) || bytesOf(wire) > LARGE_BYTES;
    return helped ? withHelpers(threads, timed) : timed(core);
  }

  async #atPoints(job: "drift" | "noise" | "growth", points: Data) {
    const [wire, core] = await Promise.all([toWire(points), engine()]);
    return new Table(core.call(job, this.#in(core), wire));
  }

  #in(core: Engine) {
    return core.model(this.#key, this.#bytes);
  }
}

/** Reads a model file. */
export async function load(file: Bytes): Promise<Model> {
  const bytes = await toBytes(file);
  if (!bytes) throw new DriftlineError("bad_model", "load takes the bytes of a model file");
  const model = new Model(new Uint8Array(bytes));
  await model.info(); // so that a bad file is refused here
  return model;
}
