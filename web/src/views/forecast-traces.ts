// This file sets how observations and forecasts look in every view.
import type { Key } from "../charts/legend";
import type { Trace } from "../charts/lines";

export const KNOWN: Key = { label: "Measured", colour: "ink", mark: "dots" };
export const LATER: Key = { label: "Hidden from the forecast", colour: "ink", mark: "rings" };
export const FORECAST: Key = { label: "Forecast", colour: "forecast", mark: "line" };
export const BAND: Key = { label: "90% band", colour: "band", mark: "area" };

export const FUTURES: Key = { label: "Sampled futures", colour: "future", mark: "thin" };

export const OBSERVED_POINTS: Key = { label: "Observed", colour: "ink", mark: "rings" };
export const FORECAST_POINTS: Key = { ...FORECAST, mark: "dots" };

export function observationTraces(x: Float64Array, y: Float64Array, until: number): Trace[] {
  return [
    { ...KNOWN, x, y: y.map((value, i) => (x[i] <= until ? value : NaN)) },
    { ...LATER, x, y: y.map((value, i) => (x[i] > until ? value : NaN)) },
  ];
}

export function forecastTraces(
  x: ArrayLike<number>,
  [mean, lower, upper]: Float64Array[],
): Trace[] {
  return [
    { ...BAND, x, y: lower, top: upper },
    { ...FORECAST, x, y: mean },
  ];
}

export function futureTraces(x: ArrayLike<number>, draws: Float64Array[]): Trace[] {
  return draws.map((y) => ({ ...FUTURES, x, y, quiet: true }));
}
