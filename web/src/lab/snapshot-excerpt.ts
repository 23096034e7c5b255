// The points of the table and of the answer that the chart of a population shows.
import type { Table } from "driftline";
import { messageOf } from "../basics/format";
import { extent, pick, thinned, upTo } from "../basics/ranges";
import { answer } from "./answers";
import type { Request } from "./request";
import { listsOf } from "./roles";
import { arrange, columnOf, timesOf, type Arranged } from "./tables";
import { finerTimes, parseTimes, spellTimes, timeNames, timeTexts } from "./times";

const SHOWN_POINTS = 1500;
const SLIDER_STOPS = 100;

/** The theme has this many colours for levels. Rarer levels are grey. */
const COLOURED_LEVELS = 7;

/** The core gives no fates for a label with more levels. */
const MOST_LEVELS = 200;

export interface SnapshotChoice {
  coordinates: string[];
  /** The condition or label that colours the points, if any. */
  colourBy: string;
}

const snapshotTimes = (whole: Arranged) =>
  whole.starts.slice(0, -1).map((row) => timesOf(whole)[row]);

/** What the controls offer. The next time is the one a whole gap past the data. */
export async function snapshotStops({ source, model }: Request) {
  const whole = await arrange(source, model);
  const seen = snapshotTimes(whole);
  const parts = Math.min(10, Math.ceil(SLIDER_STOPS / seen.length));
  const times = whole.model ? finerTimes(seen, parts, whole.reading) : seen;
  const next = whole.model
    ? Math.ceil((times.indexOf(seen.at(-1)!) + times.length - 1) / 2)
    : seen.length - 1;
  const stops = await spellTimes(times, whole.reading);
  const colourings = colouringsOf(whole);
  const conditions = listsOf(whole.reading, colourings).covariates;
  return {
    stops,
    usual: { next: stops[next], last: stops[times.indexOf(seen.at(-1)!)] },
    colourings,
    labels: colourings.filter((name) => !conditions.includes(name)),
  };
}

/** The conditions, and the other columns whose values each belong to many members. */
function colouringsOf({ table, reading }: Arranged): string[] {
  const taken = [...reading.coordinates, ...timeNames(reading)];
  return (table?.names ?? []).filter((name) => {
    const levels = taken.includes(name) ? 0 : new Set(table!.text(name)).size;
    return levels > 1 && levels <= Math.min(MOST_LEVELS, table!.length / 10);
  });
}

function commonLevels({ table }: Arranged, name: string): string[] {
  const counts = new Map<string, number>();
  for (const level of table?.names.includes(name) ? table.text(name) : []) {
    if (level !== "") counts.set(level, (counts.get(level) ?? 0) + 1);
  }
  const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, COLOURED_LEVELS);
  return commonest.map(([level]) => level).sort();
}

/** The members of one snapshot, from the table's own columns, which still have their labels. */
function observedAt(whole: Arranged, group: number, { coordinates, colourBy }: SnapshotChoice) {
  const { starts, table } = whole;
  const rows = thinned(upTo(starts[group], starts[group + 1]), SHOWN_POINTS);
  const points = coordinates.map((name) => pick(columnOf(whole, name), rows));
  if (!table?.names.includes(colourBy)) return { points };
  // Arranged rows have lost their labels and their order, so a point is known by its place.
  const names = whole.reading.coordinates.slice(0, 4).filter((name) => table.names.includes(name));
  const [cells, texts] = [names.map((name) => table.text(name)), table.text(colourBy)];
  const labels = new Map(
    texts.map((text, row) => [String(cells.map((column) => Number(column[row]))), text]),
  );
  const columns = names.map((name) => columnOf(whole, name));
  return {
    points,
    levels: rows.map((row) => labels.get(String(columns.map((column) => column[row]))) ?? ""),
  };
}

function forecastPoints(table: Table, { coordinates, colourBy }: SnapshotChoice) {
  const rows = thinned(upTo(0, table.length), SHOWN_POINTS);
  const texts = table.names.includes(colourBy) ? table.text(colourBy) : undefined;
  return {
    points: coordinates.map((name) => pick(table.numbers(name), rows)),
    levels: colourBy ? rows.map((row) => texts?.[row] ?? "") : undefined,
  };
}

/** The mean chance of each fate, among the members of each snapshot and label. */
function meanFates(table: Table, label: string, clocks: number) {
  const fates = table.names.filter((name) => name.startsWith(`${label}=`));
  const [seen, labels] = [timeTexts(table, 1, clocks), table.text(label)];
  const chances = fates.map((name) => table.numbers(name));
  const groups = new Map<string, { name: string; count: number; sums: number[] }>();
  seen.forEach((time, row) => {
    const name = `${labels[row]} at ${time}`;
    if (!groups.has(name)) groups.set(name, { name, count: 0, sums: fates.map(() => 0) });
    const group = groups.get(name)!;
    group.count++;
    chances.forEach((column, i) => (group.sums[i] += column[row]));
  });
  return {
    fates: fates.map((name) => name.slice(label.length + 1)),
    rows: [...groups.values()].map(({ name, count, sums }) => ({
      name,
      count,
      chances: sums.map((sum) => sum / count),
    })),
  };
}

/** Every member, with its likeliest fate. Fates have the table's rows, unless some were left out. */
function fatedPoints(
  fates: Table,
  label: string,
  { table }: Arranged,
  { coordinates }: SnapshotChoice,
) {
  if (fates.length !== table?.length || !coordinates.every((name) => table.names.includes(name)))
    return;
  const names = fates.names.filter((name) => name.startsWith(`${label}=`));
  const chances = names.map((name) => fates.numbers(name));
  const rows = thinned(upTo(0, table.length), SHOWN_POINTS);
  const likeliest = (row: number) => {
    const own = chances.map((column) => column[row]);
    return names[own.indexOf(Math.max(...own))]?.slice(label.length + 1) ?? "";
  };
  return {
    points: coordinates.map((name) => pick(table.numbers(name), rows)),
    levels: rows.map(likeliest),
  };
}

export async function snapshotExcerpt(request: Request, choice: SnapshotChoice) {
  const whole = await arrange(request.source, request.model);
  const { reading } = whole;
  const { job, options } = request;
  let problem = "";
  const result =
    whole.model && (await answer(request).catch((error) => void (problem = messageOf(error))));
  const moved = job === "forecast" ? result?.table : undefined;
  const clocks = timeNames(reading).length;
  const asked = moved
    ? timeTexts(
        moved.filter((row) => row === moved.length - 1),
        0,
        clocks,
      )
    : [options.times ?? ""];
  const [time] = await parseTimes(asked, reading).catch(() => [NaN]);
  const seen = snapshotTimes(whole);
  const group = isNaN(time)
    ? seen.length - 1
    : Math.max(
        0,
        seen.findLastIndex((other) => other <= time),
      );
  const fates = job === "fates" ? result?.table : undefined;
  const fated = fates && fatedPoints(fates, options.label!, whole, choice);
  const forecast = fated ?? (moved && forecastPoints(moved, choice));
  const cuts = await spellTimes(seen, reading);
  return {
    problem,
    notes: result?.notes ?? [],
    observedAt: cuts[group],
    observed: fated ? undefined : observedAt(whole, group, choice),
    forecast,
    levels: commonLevels(whole, choice.colourBy),
    fates: fates && meanFates(fates, options.label!, clocks),
    head: moved && { names: moved.names, rows: moved.filter((row) => row < 50).rows() },
    cuts: cuts.slice(0, -1),
    ranges: choice.coordinates.map((name, axis) =>
      extent([columnOf(whole, name), forecast?.points[axis] ?? []], 0.08),
    ),
  };
}
