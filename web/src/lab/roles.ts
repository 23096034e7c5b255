// Turns the roles that a visitor gave into the reader's options.
import { inspect, read, type Reading, type Table, type TableOptions } from "driftline";
import { forRewritten, type Corrections, type Role } from "./request";

const LISTS = ["columns", "covariates", "events"] as const;
type Lists = Record<(typeof LISTS)[number], string[]>;

const named = ({ roles }: Corrections, ...wanted: Role[]) =>
  roles.filter(([, role]) => wanted.includes(role)).map(([name]) => name);

/** The reader knows a column of text by its levels, as "name=level". */
export function listsOf(reading: Reading, header: readonly string[]): Lists {
  const columnOf = (name: string) =>
    header.includes(name) ? name : (header.find((column) => name.startsWith(`${column}=`)) ?? name);
  const covariates = [...new Set(reading.covariates.map(columnOf))];
  return { columns: reading.coordinates, covariates, events: reading.events };
}

/** The roles of a reading, by column. */
export function rolesOf(reading: Reading, header: readonly string[]): Map<string, Role> {
  const lists = listsOf(reading, header);
  const times = header.includes(reading.time) ? [reading.time] : reading.time.split(",");
  return new Map<string, Role>([
    ...LISTS.flatMap((list) => lists[list].map((name) => [name, list] as const)),
    ...times.map((name) => [name, "time"] as const),
    [reading.id, "id"],
  ]);
}

/** The visitor has given no column another role than a model has for it. */
export function agreeWith(reading: Reading, corrections: Corrections, header: readonly string[]) {
  const known = rolesOf(reading, header);
  const open = (role?: Role) => !role || ![...LISTS, "unused"].includes(role);
  return corrections.roles.every(([name, role]) =>
    known.has(name) ? known.get(name) === role : open(role) || role === "unused",
  );
}

/** The options that say where things are, which a model takes too. */
export function layoutOptions(corrections: Corrections, header: readonly string[]): TableOptions {
  const [id, variable, value] = (["id", "variable", "value"] as const).map((role) =>
    named(corrections, role).at(-1),
  );
  const time = header.filter((name) => named(corrections, "time").includes(name)).join();
  return { ...corrections.options, id, time: time || undefined, variable, value };
}

async function without(table: Table, names: string[], layout: TableOptions): Promise<Table> {
  if (!table.names.some((name) => names.includes(name))) return table;
  const kept = Object.entries(table.columns()).filter(([name]) => !names.includes(name));
  return read(Object.fromEntries(kept), forRewritten(layout));
}

/** Naming one column of a list leaves out all others, so the reader's own choices are named too. */
async function listOptions(table: Table, corrections: Corrections, layout: TableOptions) {
  const given = new Set(corrections.roles.map(([name]) => name));
  const rest = await without(table, named(corrections, "covariates"), layout);
  const events = named(corrections, "events");
  const guess = await inspect(rest, { ...layout, events }).catch(() => undefined);
  const options: Partial<Lists> = {};
  for (const list of LISTS) {
    const found = guess ? listsOf(guess, table.names)[list] : [];
    const names = [...found.filter((name) => !given.has(name)), ...named(corrections, list)];
    if (guess || names.length > 0) options[list] = names;
  }
  if (options.columns?.length === 0) throw new Error("No column has `columns`.");
  return options;
}

const gist = ({ kind, id, time, coordinates, covariates, events, groups, values }: Reading) =>
  JSON.stringify([kind, id, time, coordinates, covariates, events, groups, values]);

/**
 * Gives the options that read the table as corrected. No option leaves out an id or a time, so
 * where options alone do not do, it also gives the table without its unused columns.
 */
export async function corrected(table: Table, corrections: Corrections) {
  const layout = layoutOptions(corrections, table.names);
  if (named(corrections, ...LISTS, "unused").length === 0) {
    return { options: layout, reading: await inspect(table, layout) };
  }
  const used = await without(table, named(corrections, "unused"), layout);
  const options = { ...layout, ...(await listOptions(used, corrections, layout)) };
  const reading = await inspect(used, options);
  const whole = used === table ? reading : await inspect(table, options).catch(() => undefined);
  if (whole && gist(whole) === gist(reading)) return { options, reading };
  return { options: forRewritten(options), reading, rewritten: used };
}
