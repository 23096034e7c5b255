// This file shows how a model scores, beside the baselines.
import { formatTime, type Evaluation, type Reading, type Summary } from "driftline";
import { brief, counted, whole } from "../../basics/format";
import { forPage } from "../../basics/spelling";
import { fillList, fillTable } from "../../ui/dom";
import type { View } from "../../ui/view";

const MOST_ROWS = 120;

async function rowsOf({ paths, snapshots }: Evaluation, reading: Reading) {
  if (paths) {
    const head = ["Squared error", "Model", "Last value", "Mean", "In the 90% band", "Forecasts"];
    const scored = paths.byCoordinate.filter(({ errors }) => errors.count > 0);
    const rows = scored.map(({ name, errors }) => [
      name,
      ...[errors.mse, errors.lastValueMse, errors.populationMeanMse].map(brief),
      `${Math.round(100 * errors.coverage)}%`,
      whole(errors.count),
    ]);
    const wins = scored.filter(
      ({ errors }) => errors.mse < Math.min(errors.lastValueMse, errors.populationMeanMse),
    );
    return { head, rows, wins: wins.length, rival: "both baselines", noun: "coordinate" };
  }
  const head = ["W1 at time", "Model", "If unmoved", "Floor (estimated)", "Spread ratio", "Points"];
  const rows = await Promise.all(
    snapshots.map(async ({ time, w1, estimated, unmoved, floor, spread, count }) => [
      await formatTime(time, reading),
      `${estimated ? "about " : ""}${brief(w1)}`,
      ...[unmoved, floor, spread].map(brief),
      whole(count),
    ]),
  );
  const wins = snapshots.filter(({ w1, unmoved }) => w1 < unmoved);
  return { head, rows, wins: wins.length, rival: "an unmoved population", noun: "time" };
}

function verdict({ rows, wins, rival, noun }: Awaited<ReturnType<typeof rowsOf>>): string {
  if (wins === 0) return `does not beat ${rival}`;
  if (wins === rows.length) return `beats ${rival}`;
  return `beats ${rival} for ${wins} of ${counted(rows.length, noun)}`;
}

interface Scores {
  /** Starts the verdict. */
  where: string;
  evaluation: Evaluation;
  reading: Reading;
  remark: string;
}

export const heldOutScores = ({ heldOut, reading, steps, stopped }: Summary): Scores => ({
  where: "On data held out from its training",
  evaluation: heldOut,
  reading,
  remark: `Training stopped after ${counted(steps, "step")}: ${stopped}.`,
});

export const wholeTableScores = (evaluation: Evaluation, reading: Reading): Scores => ({
  where: "On this table",
  evaluation,
  reading,
  remark: "If the model was trained on this table, these scores flatter it.",
});

/** With no scores, the card is emptied. */
export async function showScores(view: View, scores?: Scores): Promise<void> {
  const table = scores && (await rowsOf(scores.evaluation, scores.reading));
  const count = table?.rows.length ?? 0;
  view.part("held-out").parentElement!.hidden = count === 0;
  view.part("verdict").textContent =
    table && count > 0 ? `${scores.where}, the model ${verdict(table)}.` : "";
  if (table) fillTable(view.part("held-out"), table.head, table.rows.slice(0, MOST_ROWS));
  fillList(
    view.part("score-remarks"),
    scores ? [scores.remark, ...scores.evaluation.notes.map(forPage)] : [],
  );
}
