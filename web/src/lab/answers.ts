// Answers a request with one table, of which the chart shows a part and the download is the whole.
import {
  crossValidate,
  type Data,
  type Evaluation,
  type FateOptions,
  type Model,
  type Table,
  type TableOptions,
} from "driftline";
import { remembered } from "../basics/pacing";
import { tableFor } from "./plans";
import { retrains, sourceKey, type Request } from "./request";
import { arrange } from "./tables";

export interface Answer {
  table: Table;
  notes: readonly string[];
  scores?: Omit<Evaluation, "rows">;
}

let validation = new AbortController();

/** Ends the trainings of a test that is no longer wanted. */
export function cancelTest(): void {
  validation.abort();
  validation = new AbortController();
}

export async function ask(
  request: Request,
  model: Model,
  data: Data,
  reading: TableOptions,
): Promise<Answer> {
  const options = { ...reading, ...request.options };
  if (request.job !== "test") {
    const table = await model[request.job](data, options as FateOptions);
    return { table, notes: table.notes };
  }
  const { rows, ...scores } = retrains(request)
    ? await crossValidate(data, {
        ...request.model!.origin!.options,
        rows: true,
        signal: validation.signal,
      })
    : await model.evaluate(data, { ...options, rows: true });
  return { table: rows!, notes: scores.notes, scores };
}

const keyOf = ({ source, model, job, options, plan }: Request) => [
  sourceKey(source),
  model?.id,
  job,
  options,
  plan,
];

async function askOfAll(request: Request): Promise<Answer> {
  const { model, data, options } = await tableFor(request);
  return ask(request, model!, data, options);
}

// A test may have taken minutes, so it is kept while the visitor looks at other things.
const [tested, answered] = [remembered(keyOf, askOfAll), remembered(keyOf, askOfAll)];

export const answer = (request: Request) => (request.job === "test" ? tested : answered)(request);

export const csvFile = async (table: Table) =>
  new Blob([await table.toCsv()], { type: "text/csv" });

export async function answerFile(request: Request) {
  const { table, notes } = await answer(request);
  return { file: await csvFile(table), rows: table.length, notes };
}

/** The table and the options that the code samples need. */
export async function inputs(request: Request) {
  const { data, madeHere, options } = await tableFor(request);
  return { data, madeHere, options };
}

export async function modelInfo({ source, model }: Request) {
  return (await arrange(source, model)).model!.info();
}

export async function evaluate({ source, model: own }: Request) {
  const { model, data, options } = await arrange(source, own);
  return model!.evaluate(data, options);
}
