// Simulated tables to try.
import { simulate, type SimulateOptions } from "driftline";

/** A drug that is absorbed and then cleared, the faster the lighter the patient. */
function dosing(): string {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const lines = ["patient,hour,weight,dose,level"];
  for (let patient = 1; patient <= 150; patient++) {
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

export const SAMPLES = [
  {
    label: "Drug levels and doses",
    name: "doses.csv",
    text: dosing,
    options: { events: ["dose"] },
  },
  {
    label: "One chaotic series",
    name: "lorenz.csv",
    text: simulated("lorenz", { count: 1, observe: 1, times: "0:80:0.02" }),
    options: {},
  },
  {
    label: "Snapshots of a population",
    name: "population.csv",
    text: simulated("vanderpol", { count: 600 }),
    options: {},
  },
];
