// A population's learned equation, beside the true one.
import { systems, type Model, type ModelInfo } from "driftline";
import type { View } from "../../ui/view";
import { formulaLines, showEquations } from "../formulas";
import { POPULATIONS } from "./systems";

const AT_REST =
  "Both types rest in their wells, so snapshots show their growth, but hardly their drift or noise.";
const FOR_A_FORMULA = "For a formula, choose a polynomial drift under More.";

const growthLine = (rate: number) => `extra growth of the right well = ${rate.toFixed(2)}`;

/** Says which family of drifts was used, and what else the fit found. */
function verdict(view: View, { formula, found }: ModelInfo): string {
  const hasProducts = /\^|x\d\*/.test(formula);
  const family = formula ? (hasProducts ? "A polynomial" : "An affine") : "A network";
  const how = view.text("drift") ? "was asked for" : "was chosen";
  const sentence = [`${family} drift ${how}`, ...found].join("; ");
  const atRest = POPULATIONS[view.text("system")].growth;
  return `${sentence}. ${atRest ? AT_REST : formula ? "" : FOR_A_FORMULA}`;
}

export async function describe(view: View, model?: Model, signal?: AbortSignal): Promise<void> {
  const system = view.text("system");
  const { formula, growth } = POPULATIONS[system];
  const { sigma, coordinates } = (await systems()).find(({ name }) => name === system)!;
  const truth = [...formula, ...sigma.map((size, i) => `noise of ${coordinates[i]} = ${size}`)];
  const info = await model?.info();
  const learned = info && [
    ...(info.formula ? [] : ["A neural network, which has no formula"]),
    ...formulaLines(info),
  ];
  if (growth) {
    truth.push(growthLine(growth.rate));
    const points = { x1: growth.at, x2: [0, 0], time: [2, 2] };
    const [left, right] =
      info?.growth === "learned" ? (await model!.growth(points)).numbers(0) : [0, 0];
    learned?.push(growthLine(right - left));
  }
  if (signal?.aborted) return;
  showEquations(view, truth, learned);
  view.part("family").textContent = info ? verdict(view, info) : "";
}
