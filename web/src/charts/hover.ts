// The values under the pointer, beside it.
import type { Reading } from "driftline";
import { clockTime, precise, tick } from "../basics/format";
import { make } from "../ui/dom";
import { swatch } from "./legend";
import type { Trace } from "./lines";

export type TimeForm = Pick<Reading, "dates" | "inSeconds" | "timeOffset">;

function timeText(time: number, form?: TimeForm): string {
  if (!form?.dates) return form?.inSeconds ? clockTime(time) : tick(time);
  const iso = new Date(1000 * (time + form.timeOffset)).toISOString();
  return iso.replace(/(T00:00)?(:00)?\.000Z$|Z$/, "").replace("T", " ");
}

/** The time nearest to this one at which a trace has a value, and a line for each such trace. */
export function valuesNear(time: number, all: Trace[], xLabel: string, form?: TimeForm) {
  const traces = all.filter(({ quiet }) => !quiet);
  let nearest = Infinity;
  for (const { x, y } of traces) {
    for (let i = 0; i < x.length; i++) {
      if (isFinite(y[i]) && Math.abs(x[i] - time) < Math.abs(nearest - time)) nearest = x[i];
    }
  }
  if (nearest === Infinity) return undefined;
  const lines = traces.toReversed().flatMap((trace) => {
    const { x, y, top, label } = trace;
    const i = Array.prototype.indexOf.call(x, nearest);
    if (!isFinite(y[i])) return [];
    const value = precise(y[i]) + (top ? ` to ${precise(top[i])}` : "");
    return make("li", {}, swatch(trace), `${label}: `, make("b", {}, value));
  });
  return {
    time: nearest,
    lines: [make("li", {}, `${xLabel} ${timeText(nearest, form)}`), ...lines],
  };
}
