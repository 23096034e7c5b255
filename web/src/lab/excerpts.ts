// The part of the visitor's table that a chart shows, with its forecast.
import { formatTime, load, type Model, type Table } from "driftline";
import { messageOf } from "../basics/format";
import { extent, spaced, type Range } from "../basics/ranges";
import { current, type Opened } from "./tables";
import { spellRange } from "./times";

const SHOWN_ROWS = 300;
const SHOWN_POINTS = 1500;
const CURVE_POINTS = 240;

function cellsOf({ rows, starts }: Opened, group: number, column: number): Float64Array {
  return rows.numbers(column).subarray(starts[group], starts[group + 1]);
}

async function loaded(bytes?: Uint8Array) {
  const model = bytes && (await load(bytes));
  return model && { model, info: await model.info() };
}

/** Some columns of a forecast or, where there is none, the reason: the data is drawn either way. */
async function attempt(
  subject: Awaited<ReturnType<typeof loaded>>,
  coordinates: string[],
  columnsEach: number,
  forecast: (model: Model) => Promise<Table>,
): Promise<{ forecast?: Float64Array[]; notes: readonly string[] }> {
  if (!subject) return { notes: ["Train or load a model to see its forecast."] };
  const learned = subject.info.reading.coordinates;
  const unknown = coordinates.find((name) => !learned.includes(name));
  if (unknown !== undefined) return { notes: [`The model does not forecast “${unknown}”.`] };
  try {
    const table = await forecast(subject.model);
    // Columns are found by place, since a visitor's own "x_lower" renames a band.
    const first = table.names.length - columnsEach * learned.length;
    const columnsOf = (name: string) =>
      Array.from({ length: columnsEach }, (_, i) =>
        table.numbers(first + columnsEach * learned.indexOf(name) + i),
      );
    return { forecast: coordinates.flatMap(columnsOf), notes: table.notes };
  } catch (error) {
    return { notes: [`No forecast: ${messageOf(error)}`] };
  }
}

interface PathRequest {
  index: number;
  coordinate: string;
  /** The share of the shown rows that the forecast is given. */
  known: number;
  /** How far past the last row to forecast, as a share of the trained horizon. */
  ahead: number;
}

/** The latest rows of one path, and its forecast: the mean and the band's two ends. */
export async function path({ index, coordinate, known, ahead }: PathRequest, bytes?: Uint8Array) {
  const data = current();
  const { table, options, reading, ids, owners } = data;
  const timeColumn = reading.id ? 1 : 0;
  const [x, y] = [timeColumn, timeColumn + 1 + reading.coordinates.indexOf(coordinate)].map(
    (column) => cellsOf(data, index, column).slice(-SHOWN_ROWS),
  );
  const until = x[Math.round(known * (x.length - 1))];
  const subject = await loaded(bytes);
  const reach = ahead * (subject?.info.horizon ?? 0);
  const span: Range = [x[0], x.at(-1)! + reach];
  const times = spaced(span, CURVE_POINTS);
  const result = await attempt(subject, [coordinate], 3, (model) => {
    const history = reading.id ? table.filter((row) => owners[row] === ids[index]) : table;
    return model.forecast(history, { ...options, times, until });
  });
  return {
    ...result,
    name: ids[index] ?? "",
    x,
    y,
    times,
    until,
    untilText: await formatTime(until, reading),
    range: extent([span], 0.015),
    // A download holds every path, so it runs past the end of the latest.
    suggestion: await spellRange(reading, [x[0], data.lastTime + reach], 50, x),
  };
}

interface SnapshotRequest {
  /** One past the last snapshot is the future. */
  index: number;
  coordinates: string[];
  /** As a share of the trained horizon or, with no model, of the snapshots' whole span. */
  ahead: number;
}

/** One snapshot, and its forecast from the one before. */
export async function snapshot({ index, coordinates, ahead }: SnapshotRequest, bytes?: Uint8Array) {
  const data = current();
  const { rows, reading, starts } = data;
  const times = starts.slice(0, -1).map((row) => rows.numbers(0)[row]);
  const [first, last] = [times[0], times.at(-1)!];
  const subject = await loaded(bytes);
  const end = last + ahead * (subject?.info.horizon ?? last - first);
  const time = times[index] ?? Number(end.toPrecision(reading.inSeconds ? 15 : 9));
  const columnOf = (name: string) => 1 + reading.coordinates.indexOf(name);
  // Evenly spread, since a table's own order may be far from random.
  const some = (group: number, name: string) => {
    const all = cellsOf(data, group, columnOf(name));
    const length = Math.min(all.length, SHOWN_POINTS);
    return Float64Array.from({ length }, (_, i) => all[Math.floor((i * all.length) / length)]);
  };
  const move = async (model: Model) => {
    const { time: timeNames, coordinates: learned } = subject!.info.reading;
    const columns = learned.map((name) => [name, some(index - 1, name)] as const);
    const clock = timeNames.replaceAll(",", " "); // a date and a time are now one column
    const from = times[index - 1];
    const stamp = reading.dates ? new Date(1000 * from) : await formatTime(from, reading);
    const before = {
      ...Object.fromEntries(columns),
      [clock]: Array.from(columns[0][1], () => stamp),
    };
    return model.forecast(before, { times: [time], time: clock });
  };
  const result = index > 0 ? await attempt(subject, coordinates, 1, move) : { notes: [] };
  return {
    forecast: undefined,
    ...result,
    timeText: await formatTime(time, reading),
    suggestion: await spellRange(reading, [first, end], 10, times),
    ranges: coordinates.map((name) => extent([rows.numbers(columnOf(name))], 0.08)),
    observed: index < times.length ? coordinates.map((name) => some(index, name)) : undefined,
  };
}
