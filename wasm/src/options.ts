// This file holds only types. The C++ core declares the options, with their defaults and rules,
// and tests/package/types.test.mjs checks these types against it.
import type { Kind, Progress } from "./reports.js";

/** A time in the data's own form. */
export type Time = number | string | Date;

/** A list of times, or text: "START:STOP:STEP" with STOP included, or "T1,T2,...". */
export type Times = ArrayLike<number> | readonly (string | Date)[] | string;

/** Lengths of time, written as `Times` are. For dates they have a unit, as in "1d:7d:1d". */
export type Leads = number | ArrayLike<number> | readonly string[] | string;

/** These say how to read a table. The rest is worked out, or remembered by the model. */
export interface TableOptions {
  /** The column that tracks subjects. */
  id?: string;
  /** The time column, or "date,time" for two. */
  time?: string;
  /** The coordinates to forecast. */
  columns?: readonly string[];
  /** Inputs that hold their value, such as weight. For snapshots, conditions such as an arm. */
  covariates?: readonly string[];
  /** Inputs that act as impulses, such as doses. */
  events?: readonly string[];
  /** More codes that mean "not observed". */
  missing?: readonly (string | number)[];
  kind?: Kind;
  /** Long layout: the column that names what was measured. */
  variable?: string;
  /** Long layout: the column that holds the measurement. */
  value?: string;
  /** Far-out values that are measurements, not codes. */
  real?: readonly number[];
  /** This settles dates such as 01/02/2024. */
  dateOrder?: "day-first" | "month-first";
  decimal?: "point" | "comma";
  /** The line that holds the columns' names, counted from 1. */
  header?: number;
  /** As strptime takes it, such as "%y%m%d". "%f" is a plain number. */
  timeFormat?: string;
  /** The encoding of bytes that are not UTF-8, such as "windows-1252". */
  encoding?: string;
  /** Snapshots: the column that holds each member's known rate of growth. */
  growthColumn?: string;
}

export type Domain = "real" | "positive" | "count" | "share" | "binary";
export type Effort = "quick" | "standard" | "thorough";
export type Variant = "N" | "N-OF" | "N-IS" | "N-OF-IS" | "N-IIS" | "N-OF-IIS";

export interface ThreadOptions {
  /** The default uses every core where that pays. No result depends on it. */
  threads?: number;
}

/** These say what to train, as the command line's `--set` takes it, in camelCase. */
export interface Options extends TableOptions, ThreadOptions {
  seed?: number;
  effort?: Effort;
  steps?: number;
  batch?: number;
  learningRate?: number;
  optimiser?: "soap" | "adam";
  weightDecay?: number;
  holdout?: number;
  step?: number | string;
  width?: number;
  depth?: number;
  /** The values that each coordinate can take, or one for all. */
  domain?: Domain | readonly Domain[];

  // Paths
  /** By default, a blend of the models that forecast held-out data well. */
  model?: "auto" | "linear" | "jump-ode" | "sde";
  preset?: "none" | "paper-pendulum" | "paper-gbm";
  variant?: Variant;
  /** In the data's time units or, for dates, with a unit, as in "7d". */
  horizon?: number | string;
  architecture?: "filter" | "published";
  latent?: number;
  feedback?: boolean;
  signature?: number;
  loss?: "squared" | "paper";
  dropout?: number;
  skipping?: "mixed" | "none" | "all" | "fixed" | "increasing" | "exponential";
  keep?: number;
  skipTime?: number | string;
  epochs?: number;

  // Snapshots
  method?: "match" | "weak-form";
  drift?: "affine" | "polynomial" | "network";
  degree?: number;
  timeDependent?: boolean;
  sigma?: number | readonly number[];
  form?: "one-step" | "many-steps";
  criticSteps?: number;
  quadrature?: number;
  /** Whether to learn how fast members multiply or die. */
  growth?: "auto" | "learned" | "none";
}

export interface TrainOptions extends Options {
  /** Called about twenty times a second while training, and after its last step. */
  onProgress?: (progress: Progress) => void;
  /** Ends the training, whose promises then reject with the signal's reason. */
  signal?: AbortSignal;
}

export interface CrossValidateOptions {
  /** Groups of subjects, or cut-off times in series. The default is 5. */
  folds?: number;
  /** Subjects: hides what comes after this time. Series: the first cut-off. */
  until?: Time;
  /** Paths: also lists each scored value. */
  rows?: boolean;
}

export interface BandOptions {
  /** Paths: the chance that the band holds a measurement. The default is 0.9. */
  level?: number;
  /** Paths: further columns, such as "x_q0.975". */
  quantiles?: ArrayLike<number>;
}

export interface ForecastOptions extends TableOptions, BandOptions, ThreadOptions {
  /** With none, each path gets its own future at the table's usual spacing. */
  times?: Times;
  /** Paths, in place of `times`: leads from each path's last measurement. */
  ahead?: Leads;
  /** Hides the measurements after this time. */
  until?: Time;
  /** The noise of samples and of snapshots. */
  seed?: number;
}

export interface SampleOptions extends Omit<ForecastOptions, keyof BandOptions> {
  /** Paths: the futures of each path. The default is 100. */
  draws?: number;
}

export type FillOptions = Omit<ForecastOptions, "ahead">;

export interface FateOptions extends TableOptions, ThreadOptions {
  /** The column that holds the labels, such as cell types. */
  label: string;
  times: Times;
  /** Hides the members seen after this time. */
  until?: Time;
  seed?: number;
}

export interface EvaluateOptions extends TableOptions, ThreadOptions {
  /** Scores what comes after this time. Without it, each time is scored from earlier ones. */
  until?: Time;
  /** A simulated system whose exact answer is scored against. */
  truth?: string;
  /** Paths: also lists each scored value. */
  rows?: boolean;
  seed?: number;
}

export interface SimulateOptions extends ThreadOptions {
  /** Paths, or points in each snapshot. */
  count?: number;
  /** Paths: the chance that a later time is seen. One seed gives the same paths whatever it is. */
  observe?: number;
  /** These replace the system's own times, and must lie on its grid. */
  times?: Times;
  /** A fixed starting point, in place of a random one. */
  start?: ArrayLike<number>;
  seed?: number;
}
