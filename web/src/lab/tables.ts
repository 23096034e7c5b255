// The one reading of the visitor's table. It stays in the worker, and the page gets what it shows.
import {
  load,
  read,
  tidy,
  type Model,
  type Reading,
  type Table,
  type TableOptions,
} from "driftline";
import { messageOf } from "../basics/format";
import { remembered } from "../basics/pacing";
import { isTrainedOn, sourceKey, type OwnModel, type Role, type Source } from "./request";
import { agreeWith, corrected, layoutOptions, listsOf, rolesOf } from "./roles";
import { timeFormOf } from "./times";

const SAMPLE_ROWS = 3;

/** A table as it is handed to the package, and its rows as a model sees them. */
export interface Arranged {
  data: Blob;
  /** `data` is not a file that the visitor has. */
  madeHere: boolean;
  /** `data` split into columns, unless only the model can do that. */
  table?: Table;
  options: TableOptions;
  reading: Reading;
  rows: Table;
  /** Group g, a path or a snapshot, is the rows from starts[g] up to starts[g + 1]. */
  starts: number[];
  ids: string[];
  /** The model that read it. */
  model?: Model;
}

export interface Description {
  columns: { name: string; sample: string[]; role?: Role | "label" }[];
  /** Missing, with `problem` saying why, if the table could not be arranged. */
  reading?: Reading;
  problem?: string;
  /** This says why the model is not used on this table. */
  misfit?: string;
  /** What a training would be given. */
  training?: { data: Blob; madeHere: boolean; options: TableOptions };
}

/** A table that is at fault gives a problem to show. Any other failure is worth another try. */
async function attempt<Value>(
  task: () => Promise<Value>,
): Promise<{ value?: Value; problem?: string }> {
  try {
    return { value: await task() };
  } catch (error) {
    if ((error as { code?: string }).code === "unavailable") throw error;
    return { problem: messageOf(error) };
  }
}

export function grouped(rows: Table, { kind, id }: Reading) {
  const keys = kind === "snapshots" ? rows.numbers(0) : id ? rows.text(0) : [];
  const starts = [0];
  for (let row = 1; row < keys.length; row++) if (keys[row] !== keys[row - 1]) starts.push(row);
  const ids = id ? starts.map((row) => String(keys[row])) : [];
  return { rows, starts: [...starts, rows.length], ids };
}

/** The column of `rows` that holds a coordinate, a covariate or an event. */
export function columnOf({ rows, reading }: Arranged, name: string): Float64Array {
  const { coordinates, covariates, events, id } = reading;
  return rows.numbers((id ? 2 : 1) + [...coordinates, ...covariates, ...events].indexOf(name));
}

export const timesOf = ({ rows, reading }: Arranged) => rows.numbers(reading.id ? 1 : 0);

/** The reader keeps the exact text of ids and times, such as 007, so it must be told of them. */
function splitOptions({ corrections }: Source): TableOptions {
  const named = corrections.roles.map(([name]) => name);
  const { id, time } = layoutOptions(corrections, named);
  return { ...corrections.options, id, time };
}

const split = remembered(
  (source: Source) => [source.table.id, splitOptions(source)],
  (source) => attempt(() => read(source.table.contents, splitOptions(source))),
);

/** Reads a table as a training would. */
const guess = remembered(sourceKey, async (source) => {
  const { value: whole, problem } = await split(source);
  if (!whole) return { problem };
  return attempt(async (): Promise<Arranged> => {
    const { options, reading, rewritten } = await corrected(whole, source.corrections);
    const table = rewritten ?? whole;
    const data = rewritten ? new Blob([await rewritten.toCsv()]) : source.table.contents;
    const madeHere = Boolean(rewritten ?? source.table.madeHere);
    return {
      data,
      madeHere,
      table,
      options,
      reading,
      ...grouped(await tidy(table, options), reading),
    };
  });
});

/** Reads a table as a model does. The model is given the text, since it remembers how to split it. */
async function arrangeFor(own: OwnModel, source: Source, guessed?: Arranged): Promise<Arranged> {
  const { corrections } = source;
  const model = await load(own.bytes);
  const trained = (await model.info()).reading;
  let table = guessed?.table ?? (await split(source)).value;
  const header = table?.names ?? [];
  const roles = JSON.stringify((own.origin?.corrections ?? corrections).roles);
  const agrees = isTrainedOn(own, source)
    ? roles === JSON.stringify(corrections.roles)
    : !corrections.afresh && agreeWith(trained, corrections, header);
  if (!agrees || (corrections.options.kind ?? trained.kind) !== trained.kind) {
    throw new Error("Its columns have other roles.");
  }

  const { data = source.table.contents, madeHere = Boolean(source.table.madeHere) } = guessed ?? {};
  const { header: line, encoding, decimal } = guessed?.options ?? corrections.options;
  const options = {
    ...layoutOptions(corrections, header),
    header: line,
    encoding,
    decimal,
    kind: undefined,
  };
  const rows = await model.tidy(data, options);
  const width = trained.coordinates.length + trained.covariates.length + trained.events.length;
  const id = trained.kind === "paths" && rows.names.length > width + 1 ? rows.names[0] : "";
  if (table && id && id !== guessed?.reading.id) table = await read(data, { ...options, id });
  const { time, timePattern, timeOffset } =
    guessed?.reading.time === trained.time && guessed.reading.inSeconds === trained.inSeconds
      ? guessed.reading
      : table
        ? await timeFormOf(table, trained, options)
        : trained;
  const reading = { ...trained, id, time, timePattern, timeOffset, notes: [...rows.notes] };
  const arranged = { data, madeHere, table, options, reading, model, ...grouped(rows, reading) };
  reading.groups = arranged.starts.length - 1;
  reading.values = reading.coordinates.reduce((sum, name) => sum + observed(arranged, name), 0);
  return arranged;
}

const observed = (arranged: Arranged, name: string) =>
  columnOf(arranged, name).reduce((count, value) => count + (isNaN(value) ? 0 : 1), 0);

/** A model's columns win over guesses. */
const open = remembered(
  (source: Source, model?: OwnModel) => [sourceKey(source), model?.id],
  async (source, model) => {
    const { value: guessed, problem } = await guess(source);
    const fitted = model && (await attempt(() => arrangeFor(model, source, guessed)));
    return { arranged: fitted?.value ?? guessed, guessed, problem, misfit: fitted?.problem };
  },
);

export async function arrange(source: Source, model?: OwnModel): Promise<Arranged> {
  const { arranged, problem } = await open(source, model);
  if (!arranged) throw new Error(problem);
  return arranged;
}

/** The options that train on the columns which the page shows, when a model has chosen them. */
function modelColumns(arranged: Arranged): TableOptions {
  const { reading, options, table } = arranged;
  const header = table?.names ?? [];
  const present = (names: string[]) => names.filter((name) => observed(arranged, name) > 0);
  const { coordinates, covariates, events } = reading;
  const lists = listsOf(
    {
      ...reading,
      coordinates: present(coordinates),
      covariates: present(covariates),
      events: present(events),
    },
    header,
  );
  const ifPresent = (name: string) =>
    name.split(",").every((part) => header.includes(part)) ? name : undefined;
  return {
    ...options,
    ...lists,
    kind: reading.kind,
    id: ifPresent(reading.id),
    time: ifPresent(reading.time),
  };
}

function columnsOf(table: Table | undefined, source: Source, arranged?: Arranged) {
  const header = table?.names ?? [];
  const head = table?.filter((row) => row < SAMPLE_ROWS);
  const roles = arranged && rolesOf(arranged.reading, header);
  const leftOut = arranged?.reading.notes.filter((note) => note.startsWith("Left out")).join();
  const otherRole = (name: string) => {
    if (arranged?.reading.labels.includes(name)) return "label";
    return leftOut?.includes(`"${name}"`) ? "unused" : undefined;
  };
  const columns: Description["columns"] = header.map((name, i) => ({
    name,
    sample: head!.text(i),
    role: roles?.get(name) ?? otherRole(name),
  }));
  // In the long layout, what is measured is named in cells, not in the header.
  const listed = new Set([
    ...header,
    ...(arranged?.reading.covariates.filter((name) => name.includes("=")) ?? []),
  ]);
  const { coordinates = [], covariates = [], events = [] } = arranged?.reading ?? {};
  const variables = [...coordinates, ...covariates, ...events].filter(
    (name) => !listed.has(name) && observed(arranged!, name) > 0,
  );
  const given = source.corrections.roles.map(([name]) => name).filter((name) => !listed.has(name));
  for (const name of [...new Set([...variables, ...given])].sort()) {
    columns.push({ name, sample: ["(a variable)"], role: roles?.get(name) });
  }
  return columns;
}

export async function describe(source: Source, model?: OwnModel): Promise<Description> {
  const { arranged, guessed, problem, misfit } = await open(source, model);
  const { value: table } = await split(source);
  if (!arranged) return { columns: columnsOf(table, source), problem, misfit };
  const { data, madeHere, reading, rows } = arranged;
  if (
    !arranged.model &&
    (reading.kind === "paths" ? rows.length === reading.groups : reading.groups < 2)
  ) {
    return {
      columns: columnsOf(table, source, arranged),
      misfit,
      problem:
        "Nothing in this table was measured at two times, so there is no change to learn from.",
    };
  }
  const same =
    guessed &&
    JSON.stringify([...rolesOf(guessed.reading, [])]) === JSON.stringify([...rolesOf(reading, [])]);
  const options = same ? guessed.options : modelColumns(arranged);
  // A model reads its own table without a word on what its training left out.
  const notes = same ? [...new Set([...guessed.reading.notes, ...reading.notes])] : reading.notes;
  const columns = columnsOf(table, source, same ? guessed : arranged);
  return { columns, reading: { ...reading, notes }, misfit, training: { data, madeHere, options } };
}
