// What the fit chose and found, and how the model scores beside the baselines.
import { formatTime, type Evaluation, type ModelInfo, type Reading } from "driftline";
import { alike, brief, counted, percent, whole } from "../../basics/format";
import { forPage } from "../../basics/spelling";
import type { Lab } from "../../lab";
import { isTrainedOn, sourceKey, type Request } from "../../lab/request";
import { fillList, fillTable } from "../../ui/dom";
import type { View } from "../../ui/view";
import { formulaLines } from "../formulas";

const MOST_ROWS = 120;

const MODELS: Record<string, string> = {
  linear: "a linear state-space model",
  "jump-ode": "a neural jump ODE",
  sde: "a stochastic differential equation",
  "snapshot-sde": "a stochastic differential equation",
};

function chosen({ type, blend }: ModelInfo): string {
  if (type !== "blend") return `It is ${MODELS[type]}.`;
  const shares = blend.map(({ model, weight }) => `${MODELS[model] ?? model} (${percent(weight)})`);
  return `It is a blend of ${new Intl.ListFormat("en").format(shares)}.`;
}

async function rowsOf({ paths, snapshots }: Evaluation, reading: Reading) {
  if (paths) {
    const head = ["Squared error", "Model", "Last value", "Mean", "In 90% band", "Count"];
    const scored = paths.byCoordinate.filter(({ errors }) => errors.count > 0);
    const rows = scored.map(({ name, errors }) => [
      name,
      ...alike([errors.mse, errors.lastValueMse, errors.populationMeanMse]),
      percent(errors.coverage),
      whole(errors.count),
    ]);
    const wins = scored.filter(
      ({ errors }) => errors.mse < Math.min(errors.lastValueMse, errors.populationMeanMse),
    );
    return { head, rows, wins: wins.length, rival: "both baselines", noun: "coordinate" };
  }
  const head = ["W1 at time", "Model", "If unmoved", "Floor", "Spread ratio", "Points"];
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
  remarks: string[];
}

function heldOutScores({ model, source }: Request): Scores | undefined {
  if (!model?.summary || !isTrainedOn(model, source)) return undefined;
  const { heldOut, steps, stopped } = model.summary;
  const remarks = [`Training stopped after ${counted(steps, "step")}: ${stopped}.`];
  return { where: "On data held out from its training", evaluation: heldOut, remarks };
}

const keyOf = ({ source, model }: Request) => JSON.stringify([sourceKey(source), model?.id]);

export class ModelCard {
  #shown?: { request: Request; reading: Reading };
  #wholeTable?: { key: string; scores: Scores };

  constructor(
    private readonly view: View,
    private readonly lab: Lab,
  ) {
    view.onClick("evaluate", async () => {
      const { request } = this.#shown!;
      const remarks = ["If the model was trained on this table, these scores flatter it."];
      const scores = { where: "On this table", evaluation: await lab.evaluate(request), remarks };
      this.#wholeTable = { key: keyOf(request), scores };
      await this.show(this.#shown!.request, this.#shown!.reading);
    });
  }

  /** `tested` has the scores of the test that the chart shows. */
  async show(request: Request, reading: Reading, tested?: Evaluation): Promise<void> {
    const { view } = this;
    this.#shown = { request, reading };
    const info = await this.lab.modelInfo(request);
    view.part("chosen").textContent = chosen(info);
    fillList(view.part("found"), info.found.slice(0, MOST_ROWS).map(forPage));
    fillList(view.part("formula"), formulaLines(info).slice(0, MOST_ROWS));

    const scores = tested
      ? { where: "In this test", evaluation: { ...tested, notes: [] }, remarks: [] }
      : this.#wholeTable?.key === keyOf(request)
        ? this.#wholeTable.scores
        : heldOutScores(request);
    const table = scores && (await rowsOf(scores.evaluation, reading));
    const count = table?.rows.length ?? 0;
    view.part("held-out").parentElement!.hidden = count === 0;
    view.part("verdict").textContent =
      table && count > 0 ? `${scores.where}, the model ${verdict(table)}.` : "";
    if (table) fillTable(view.part("held-out"), table.head, table.rows.slice(0, MOST_ROWS));
    fillList(
      view.part("score-remarks"),
      scores ? [...scores.remarks, ...scores.evaluation.notes.map(forPage)] : [],
    );
  }
}
