// Writes planned events into the table, so that the model and the code samples read them as any others.
import { formatTime, read, type Table } from "driftline";
import { csvLine } from "../basics/csv";
import { remembered } from "../basics/pacing";
import { forRewritten, sourceKey, type PlannedEvent, type Request } from "./request";
import { arrange, grouped, type Arranged } from "./tables";
import { parseTimes, timeCells, timeNames } from "./times";

/** These mark a dose in NONMEM's records. */
const DOSE_FLAGS = ["evid", "mdv"];

/** Names match in any letter case, as they do in the reader. */
const placeOf = (table: Table, name: string) =>
  table.names.includes(name)
    ? table.names.indexOf(name)
    : table.names.findIndex((other) => other.toLowerCase() === name.toLowerCase());

/** In the long layout, an event is named in one column and has its amount in another. */
function eventColumns(table: Table, event: string, { variable, value }: Arranged["options"]) {
  if (placeOf(table, event) >= 0) return { amount: placeOf(table, event) };
  const name = variable
    ? placeOf(table, variable)
    : table.names.findIndex((_, i) => table.text(i).includes(event));
  const amount = value
    ? placeOf(table, value)
    : table.names.findIndex((name) => /^(value|result)$/i.test(name));
  if (name < 0 || amount < 0)
    throw new Error(`The table has no column for “${event}” to be planned in.`);
  return { name, amount };
}

/** Changes the amount of the subject's event at that time or, if there is none, adds a row. */
async function addEvent(
  rows: string[][],
  planned: PlannedEvent,
  table: Table,
  { reading, options }: Arranged,
) {
  const { name, amount } = eventColumns(table, planned.event, options);
  const id = reading.id ? placeOf(table, reading.id) : -1;
  const clocks = timeNames(reading).map((name) => placeOf(table, name));
  const [time] = await parseTimes([planned.time], reading).catch(() => [NaN]);
  if (isNaN(time))
    throw new Error(`The planned time “${planned.time}” is not in the table’s form.`);

  const timeOf = (row: string[]) => clocks.map((column) => row[column]).join(" ");
  const own = rows.filter(
    (row) =>
      (id < 0 || row[id] === planned.subject) &&
      (name === undefined || row[name] === planned.event) &&
      Number(row[amount]) !== 0 &&
      timeOf(row).trim() !== "",
  );
  const times = await parseTimes(own.map(timeOf), reading);
  const existing = own.filter((_, i) => times[i] === time);
  existing.forEach((row, i) => (row[amount] = i === 0 ? String(planned.amount) : "0"));
  if (existing.length > 0 || planned.amount === 0) return;

  const row = table.names.map((name): string =>
    DOSE_FLAGS.includes(name.toLowerCase()) ? "1" : "",
  );
  timeCells(await formatTime(time, reading), reading).forEach((cell, i) => (row[clocks[i]] = cell));
  if (id >= 0) row[id] = planned.subject;
  if (name !== undefined) row[name] = planned.event;
  row[amount] = String(planned.amount);
  rows.push(row);
}

async function planned(plain: Arranged, plan: PlannedEvent[]): Promise<Arranged> {
  const { table, reading, model } = plain;
  if (!table || !model) return plain;
  const subjects = new Set(plan.map(({ subject }) => subject));
  const owners = reading.id ? table.text(placeOf(table, reading.id)) : undefined;
  const isPlanned = (row: number) => !owners || subjects.has(owners[row]);
  const part = table.filter(isPlanned);
  const columns = part.names.map((_, i) => part.text(i));
  const rows = columns[0].map((_, row) => columns.map((cells) => cells[row]));
  for (const event of plan) await addEvent(rows, event, table, plain);

  const data = new Blob([
    await table.filter((row) => !isPlanned(row)).toCsv(),
    ...rows.map(csvLine),
  ]);
  const options = forRewritten(plain.options);
  const arranged = grouped(await model.tidy(data, options), reading);
  return { ...plain, data, madeHere: true, options, table: await read(data, options), ...arranged };
}

/** The table that a request is about. */
export const tableFor = remembered(
  ({ source, model, plan }: Request) => [sourceKey(source), model?.id, plan],
  async ({ source, model, plan }) => {
    const plain = await arrange(source, model);
    return plan.length > 0 ? planned(plain, plan) : plain;
  },
);
