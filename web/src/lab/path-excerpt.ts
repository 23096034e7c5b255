// One subject's part of the table and of the answer.
import type { Data, Table, TableOptions } from "driftline";
import { messageOf } from "../basics/format";
import { remembered } from "../basics/pacing";
import { pick, thinned, upTo } from "../basics/ranges";
import { answer, ask, csvFile, type Answer } from "./answers";
import { tableFor } from "./plans";
import { forRewritten, sourceKey, type Request } from "./request";
import { columnOf, timesOf, type Arranged } from "./tables";
import { dateOrderOf, parseTimes, spellTimes, timeTexts } from "./times";

const SHOWN_ROWS = 300;
const SHOWN_ANSWERS = 600;
const SHOWN_FUTURES = 20;
const SUGGESTED_NAMES = 50;

/** A chance that is counted over this many futures has a standard error of at most 1.6 points. */
const DRAWS = 1000;

/** With more rows, only the shown subject is forecast until the whole answer is downloaded. */
const QUICK_ROWS = 5000;

export interface PathChoice {
  /** A name, or a part of one. */
  subject: string;
  coordinate: string;
  futures: boolean;
  line?: { value: number; side: "above" | "below" };
}

function findSubject(ids: string[], typed: string) {
  const matches = ids.filter((id) => id.toLowerCase().includes(typed.trim().toLowerCase()));
  const exact = ids.indexOf(typed);
  const index = exact >= 0 ? exact : Math.max(0, ids.indexOf(matches[0]));
  const offered = exact >= 0 ? ids.slice(Math.max(0, index - SUGGESTED_NAMES / 2)) : matches;
  return {
    index,
    name: ids[index] ?? "",
    unknown: ids.length > 0 && matches.length === 0,
    previous: ids.at(index - 1),
    next: ids.at((index + 1) % ids.length),
    suggestions: offered.slice(0, SUGGESTED_NAMES),
  };
}

/** One subject's rows, if the model reads them alone just as it does among the others. */
async function alone(
  whole: Arranged,
  index: number,
): Promise<{ data: Data; options: TableOptions }> {
  const { table, reading, model, rows, starts, ids } = whole;
  if (ids.length < 2 || !table?.names.includes(reading.id)) return whole;
  const owners = table.text(reading.id);
  const data = table.filter((row) => owners[row] === ids[index]);
  const options = { ...forRewritten(whole.options), dateOrder: dateOrderOf(reading) };
  const own = await model!.tidy(data, options).catch(() => undefined);
  const cells = (of: Table, from: number, to: number) =>
    String(upTo(1, of.names.length).map((column) => of.numbers(column).subarray(from, to)));
  const same = own && cells(own, 0, own.length) === cells(rows, starts[index], starts[index + 1]);
  return same ? { data, options } : whole;
}

function rowsOf(table: Table, { ids }: Arranged, index: number): Table {
  const owners = ids.length > 0 ? table.text(0) : undefined;
  return owners ? table.filter((row) => owners[row] === ids[index]) : table;
}

async function answerOf(request: Request, whole: Arranged, index: number): Promise<Answer> {
  if (request.job === "test" || whole.rows.length <= QUICK_ROWS) return answer(request);
  const { data, options } = await alone(whole, index);
  return data === whole.data ? answer(request) : ask(request, whole.model!, data, options);
}

/** Columns are found by place, since a visitor's own "x_lower" renames a band. */
async function estimates(
  table: Table,
  job: Request["job"],
  { reading }: Arranged,
  coordinate: string,
) {
  const { coordinates } = reading;
  // A test lists variable, value, forecast, lower, upper, residual and lead.
  const afterTime = table.names.length - (job === "test" ? 7 : 3 * coordinates.length);
  const first = afterTime + (job === "test" ? 2 : 3 * coordinates.indexOf(coordinate));
  const variables = job === "test" ? table.text(afterTime) : undefined;
  const own = variables ? table.filter((row) => variables[row] === coordinate) : table;
  const clock = reading.id ? 1 : 0;
  const texts = timeTexts(own, clock, afterTime - clock);
  const columns = upTo(variables ? first - 1 : first, first + 3);
  return {
    times: await parseTimes(texts, reading),
    texts,
    names: columns.map((column) => table.names[column]),
    values: columns.map((column) => own.numbers(column)),
  };
}

const sampled = remembered(
  ({ source, model, options, plan }: Request, index: number) => [
    sourceKey(source),
    model?.id,
    options,
    plan,
    index,
  ],
  async (request, index) => {
    const whole = await tableFor(request);
    const { data, options } = await alone(whole, index);
    const { times, ahead, until } = request.options;
    const all = await whole.model!.sample(data, { ...options, times, ahead, until, draws: DRAWS });
    return rowsOf(all, whole, index);
  },
);

export async function futuresFile(request: Request, subject: string): Promise<Blob> {
  const { ids } = await tableFor(request);
  return csvFile(await sampled(request, findSubject(ids, subject).index));
}

/** Some futures to draw, and the share of all of them that pass the line at any of their times. */
function summarise(table: Table, whole: Arranged, { coordinate, line }: PathChoice) {
  const { coordinates } = whole.reading;
  const values = table.numbers(
    table.names.length - coordinates.length + coordinates.indexOf(coordinate),
  );
  const length = values.length / DRAWS;
  const draws = upTo(0, DRAWS).map((draw) => values.subarray(draw * length, (draw + 1) * length));
  const passes = (value: number) =>
    line!.side === "above" ? value > line!.value : value < line!.value;
  const chance = line && draws.filter((draw) => draw.some(passes)).length / DRAWS;
  return { draws: draws.slice(0, SHOWN_FUTURES), chance };
}

async function forecastOf(request: Request, whole: Arranged, index: number, choice: PathChoice) {
  const { table, notes, scores } = await answerOf(request, whole, index);
  const found = await estimates(rowsOf(table, whole, index), request.job, whole, choice.coordinate);
  const samples = request.job === "forecast" && (choice.futures || choice.line);
  const futures = samples
    ? await sampled(request, index).then(
        (table) => ({ ...summarise(table, whole, choice), problem: "" }),
        (error) => ({ draws: [], chance: undefined, problem: messageOf(error) }),
      )
    : undefined;
  return { ...found, notes, scores, futures };
}

/** A subject's events. Those after the last measurement are still to come. */
function eventsOf(whole: Arranged, rows: number[]) {
  const times = timesOf(whole);
  const measured = rows.findLast((row) =>
    whole.reading.coordinates.some((name) => !isNaN(columnOf(whole, name)[row])),
  );
  return whole.reading.events.flatMap((name) => {
    const amounts = columnOf(whole, name);
    return rows
      .filter((row) => amounts[row])
      .map((row) => ({
        name,
        time: times[row],
        amount: amounts[row],
        coming: row > (measured ?? rows[0]),
      }));
  });
}

export async function pathExcerpt(request: Request, choice: PathChoice) {
  let problem = "";
  const explain = (error: unknown) => void (problem ||= messageOf(error));
  const whole =
    (await tableFor(request).catch(explain)) ?? (await tableFor({ ...request, plan: [] }));
  const { reading, starts } = whole;
  const subject = findSubject(whole.ids, choice.subject);
  const forecast =
    whole.model && !problem
      ? await forecastOf(request, whole, subject.index, choice).catch(explain)
      : undefined;

  // Of a long path, the chart shows the latest rows that the answer reaches.
  const times = timesOf(whole);
  const all = upTo(starts[subject.index], starts[subject.index + 1]);
  const reach = forecast?.times.length ? forecast.times.reduce((a, b) => Math.max(a, b)) : Infinity;
  const end = Math.max(SHOWN_ROWS, all.findLastIndex((row) => times[row] <= reach) + 1);
  const rows = all.slice(Math.max(0, end - SHOWN_ROWS), end);
  const from = rows[0] > all[0] ? times[rows[0]] : -Infinity;
  const order = upTo(0, forecast?.times.length ?? 0)
    .filter((row) => forecast!.times[row] >= from)
    .sort((a, b) => forecast!.times[a] - forecast!.times[b]);
  const shown = thinned(order, SHOWN_ANSWERS);

  const events = eventsOf(whole, rows);
  const eventTexts = await spellTimes(
    events.map(({ time }) => time),
    reading,
  );
  const cuts = pick(times, all.slice(-SHOWN_ROWS, -1));
  const { until } = request.options;
  return {
    problem,
    subject,
    x: pick(times, rows),
    y: pick(columnOf(whole, choice.coordinate), rows),
    events: events.map((event, i) => ({ ...event, text: eventTexts[i] })),
    until: until ? (await parseTimes([until], reading).catch(() => [NaN]))[0] : undefined,
    /** The times after which the subject's data could be hidden. */
    cuts: await spellTimes(cuts, reading),
    forecast: forecast && {
      ...forecast,
      asked: forecast.times.length,
      times: pick(forecast.times, shown),
      texts: shown.map((row) => forecast.texts[row]),
      values: forecast.values.map((values) => pick(values, shown)),
      futures: forecast.futures && {
        ...forecast.futures,
        draws: forecast.futures.draws.map((draw) => pick(draw, shown)),
      },
    },
  };
}
