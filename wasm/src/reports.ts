// These types describe the JSON of the reports in core/include/driftline/reports.hpp.
import type { Table } from "./table.js";

export type Kind = "paths" | "snapshots";

/** A reading says how a table was read. */
export interface Reading {
  kind: Kind;
  id: string;
  time: string;
  /** The times are dates; as numbers, they are seconds since 1970. */
  dates: boolean;
  /** They are dates or clock times, so lengths of time take a unit, as in "7d". */
  inSeconds: boolean;
  /** How the table spells its times, such as "%Y-%m-%d"; empty for plain numbers. */
  timePattern: string;
  /** Seconds east of UTC. */
  timeOffset: number;
  coordinates: string[];
  covariates: string[];
  events: string[];
  /** Snapshots: the columns that members keep, such as a cell type. */
  labels: string[];
  /** Snapshots: the column of known rates of growth, if there is one. */
  growth: string;
  /** Paths or snapshots. */
  groups: number;
  /** Observed values of the coordinates. */
  values: number;
  /** What was averaged, left out or assumed. */
  notes: string[];
}

/** Errors of path forecasts over some set of values, in the data's units. */
export interface Errors {
  count: number;
  mse: number;
  mae: number;
  /** The share of values inside the 90% band. */
  coverage: number;
  /** Baseline: hold the last observed value. */
  lastValueMse: number;
  /** Baseline: the mean of the training data. */
  populationMeanMse: number;
  /** The band's width, plus 20 times the distance of a miss. Lower is better. */
  intervalScore: number;
  /** Baseline, where the model found a season: the value a season earlier. */
  seasonalMse?: number;
}

export interface PathScores {
  overall: Errors;
  byCoordinate: { name: string; errors: Errors }[];
  /** The errors are grouped by the time since the last input. */
  byLead: { from: number; to: number; errors: Errors }[];
}

/** Distances between one forecast snapshot and the observed one, in the data's units. */
export interface SnapshotScore {
  time: number;
  count: number;
  w1: number;
  /** The samples were too large for an exact W1. */
  estimated: boolean;
  /** A perfect forecast of this size would score about this W1. */
  floor: number;
  floorFromHalves: boolean;
  /** Baseline: W1 if the population stays where it was. */
  unmoved: number;
  energy: number;
  /** The forecast's spread over the observed one. */
  spread: number;
  w1ByCoordinate: number[];
  /** Each condition is scored apart, and the fields above are then the means of those scores. */
  byCondition?: (SnapshotScore & { condition: string })[];
}

export interface Evaluation {
  paths?: PathScores | null;
  snapshots: SnapshotScore[];
  coordinates: string[];
  notes: string[];
  /** If asked for: each scored value with its forecast, band and lead. */
  rows?: Table;
}

export interface Progress {
  step: number;
  steps: number;
  /** A running mean over recent batches. */
  loss: number;
  /** This is the loss at the latest validation. */
  heldOutLoss?: number | null;
}

export interface Summary {
  reading: Reading;
  steps: number;
  /** The kept weights come from this iteration. */
  bestStep: number;
  /** Times that training diverged and went back. */
  recoveries: number;
  /** Why training stopped. */
  stopped: string;
  heldOut: Evaluation;
}

export interface ModelInfo {
  /** This says how the training table was read. */
  reading: Reading;
  type: "linear" | "jump-ode" | "sde" | "blend" | "snapshot-sde";
  /** Paths: the models whose forecasts are averaged, with their mean weights. */
  blend: { model: string; weight: number }[];
  /** What the fit found, in plain words. */
  found: string[];
  parameters: number;
  /** The solver's, in the data's time units. */
  step: number;
  /** The model was trained to forecast this far ahead. */
  horizon: number;
  /** An SDE's drift, where it has a formula, with a line for each coordinate. */
  formula: string;
  /** An SDE's noise in each coordinate, or its factor in `noiseFormula`. */
  sigma: number[];
  /** Lines such as "noise of x = 0.4*x", or nothing where the noise is constant. */
  noiseFormula: string;
  /** Snapshots: where the rates of growth come from. */
  growth: "none" | "learned" | "given" | "";
}

export interface SystemInfo {
  name: string;
  kind: Kind;
  description: string;
  coordinates: string[];
  /** This is the spacing of the system's grid of times. */
  step: number;
  /** Snapshots: the true noise. */
  sigma: number[];
}
