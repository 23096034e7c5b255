// Simulated tables to try.
import { simulate, type SimulateOptions } from "driftline";
import type { OwnTable } from "../../lab/request";

/** Lehmer's generator of uniform numbers. */
function generator(): () => number {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** A drug that is absorbed and then cleared, the faster the lighter the patient. */
function dosing(): string {
  const uniform = generator();
  const lines = ["patient,hour,weight,dose,level"];
  for (let patient = 1; patient <= 80; patient++) {
    const weight = Math.round(50 + 50 * uniform());
    const clearance = (5.5 / weight) * (0.75 + 0.5 * uniform());
    let [gut, blood] = [0, 0];
    for (let hour = 0; hour <= 48; hour++) {
      const dose =
        hour === 0 || (hour % 12 === 0 && hour < 48 && uniform() < 0.7)
          ? 100 * Math.ceil(3 * uniform())
          : "";
      const level =
        hour === 0 || uniform() < 0.35
          ? ((blood / weight) * (0.92 + 0.16 * uniform())).toFixed(3)
          : "";
      if (dose || level)
        lines.push([`P${String(patient).padStart(3, "0")}`, hour, weight, dose, level].join());
      gut += Number(dose);
      blood += 0.35 * gut - clearance * blood;
      gut *= 0.65;
    }
  }
  return lines.join("\n");
}

const simulated = (system: string, options: SimulateOptions) => async () =>
  (await simulate(system, { ...options, seed: 1 })).toCsv();

/** Daily visits that grow, dip at weekends and were not counted on some days. */
function visits(): string {
  const uniform = generator();
  const lines = ["date,visits"];
  for (let day = 0, level = 200; day < 180; day++) {
    level += 0.5 + 8 * (uniform() - 0.5);
    const count = level * [1.1, 1.15, 1.1, 1.05, 1, 0.7, 0.6][day % 7] * (0.94 + 0.12 * uniform());
    const date = new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10);
    lines.push(`${date},${day % 45 > 20 && day % 45 < 27 ? "" : Math.round(count)}`);
  }
  return lines.join("\n");
}

/** Cells that settle into one of two types, and lean towards the second when they are treated. */
function cells(): string {
  const uniform = generator();
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const lines = ["day,arm,type,marker,maturity"];
  for (let cell = 0; cell < 2000; cell++) {
    const [day, treated] = [Math.floor(cell / 500), cell % 2 === 1];
    let [marker, maturity] = [0.25 * normal(), 0.25 * normal()];
    for (let step = 0; step < 20 * day; step++) {
      marker += 0.05 * (marker - marker ** 3 / 4 + (treated ? 0.3 : 0)) + 0.08 * normal();
      maturity += 0.05 * (1.5 - 0.3 * maturity) + 0.06 * normal();
    }
    const type = Math.abs(marker) < 1 ? "stem" : marker < 0 ? "muscle" : "nerve";
    lines.push(
      [day, treated ? "treated" : "control", type, marker.toFixed(3), maturity.toFixed(3)].join(),
    );
  }
  return lines.join("\n");
}

export const SAMPLES = [
  { label: "Example: doses", name: "doses.csv", text: dosing },
  { label: "Example: visits", name: "visits.csv", text: visits },
  {
    label: "Example: chaos",
    name: "lorenz.csv",
    text: simulated("lorenz", { count: 1, observe: 1, times: "0:80:0.02" }),
  },
  { label: "Example: cells", name: "cells.csv", text: cells },
];

/** An example is the same each time, so it keeps its id, and a model still knows it after a reload. */
export async function sampleTable(index: number): Promise<OwnTable> {
  const { name, text } = SAMPLES[index];
  return { id: -1 - index, name, contents: new Blob([await text()]), madeHere: true };
}

export const isSample = ({ id }: OwnTable) => id < 0;
