// Learned equations, as they are printed.
import type { ModelInfo } from "driftline";
import { fillList } from "../ui/dom";
import type { View } from "../ui/view";

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** The core writes "2*x^3 - 1", so that a program can read it. */
const typeset = (formula: string) =>
  formula
    .replace(/\^(\d)(?![\d.])/g, (_, digit: string) => RAISED[Number(digit)])
    .replace(/(?<=^|[ (])-/g, "−")
    .replaceAll("*", " ");

/** A line for the drift of each coordinate, where it has a formula, and one for its noise. */
export function formulaLines({ formula, noiseFormula, sigma, reading }: ModelInfo): string[] {
  const constant = sigma.map(
    (size, i) => `noise of ${reading.coordinates[i]} = ${size.toPrecision(3)}`,
  );
  const noise = noiseFormula ? noiseFormula.split("\n") : constant;
  return [...formula.split("\n"), ...noise].filter(Boolean).map(typeset);
}

/** Fills the card that sets a learned equation beside the true one. */
export function showEquations(
  view: View,
  truth: string[],
  learned = ["Press Train to learn it."],
): void {
  fillList(view.part("formula"), learned);
  fillList(view.part("true-formula"), truth.map(typeset));
}
