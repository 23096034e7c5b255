// Learned equations, as they are printed.
import type { ModelInfo } from "driftline";
import { fillList, make } from "../ui/dom";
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

const termsOf = (line: string) => line.split(" = ")[1].split(/ (?=[+−] )/);
const factorsOf = (term: string) => term.replace(/^[+−]? ?([\d.]+(e[-+]\d+)?)? ?/, "");

/** Sets the terms that the true drift lacks apart, so that the others can be compared with it. */
function beside(line: string, truth: string[]): (string | Node)[] {
  const rate = line.match(/^d\w+\/dt = /)?.[0];
  const known = rate && truth.find((other) => other.startsWith(rate) && !other.includes("("));
  if (!known) return [line];
  const factors = termsOf(known).map(factorsOf);
  const terms = termsOf(line);
  const extra = terms.filter((term) => !factors.includes(factorsOf(term)));
  if (extra.length === 0 || extra.length === terms.length) return [line];
  const shared = terms.filter((term) => !extra.includes(term)).join(" ");
  const rest = extra.join(" ").replace(/^(?=\d)/, "+ ");
  return [rate + shared.replace(/^\+ /, ""), make("small", {}, `${rest} (not in the true drift)`)];
}

/** Fills the card that sets a learned equation beside the true one. */
export function showEquations(
  view: View,
  truth: string[],
  learned = ["Press Train to learn it."],
): void {
  const known = truth.map(typeset);
  view
    .part("formula")
    .replaceChildren(...learned.map((line) => make("li", {}, ...beside(line, known))));
  fillList(view.part("true-formula"), known);
}
