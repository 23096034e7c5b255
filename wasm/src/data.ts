// Turns each form of data into one that the core reads.
import { DriftlineError } from "./errors.js";
import { Table, wireTable } from "./table.js";
import type { WireData } from "./wire.js";

/** null, undefined and NaN are empty cells. */
export type Cell = number | bigint | boolean | string | Date | null | undefined;
export type Rows = readonly Readonly<Record<string, Cell>>[];
export type Columns = Readonly<Record<string, ArrayLike<Cell>>>;
export type Bytes = Uint8Array | ArrayBuffer | Blob;

/** CSV as text, bytes or a file; an object for each row; arrays by column name; or a `Table`. */
export type Data = string | Bytes | Rows | Columns | Table;

type Entries = [name: string, cells: ArrayLike<Cell>][];

function refuse(message: string): never {
  throw new DriftlineError("bad_table", message);
}

// By tag, since `instanceof` fails on values from another frame or context.
const tag = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

const copies = new WeakSet<object>();

function disposable(bytes: Uint8Array): Uint8Array {
  copies.add(bytes);
  return bytes;
}

/** Bytes that were made here, and so can be moved to a worker, which is quicker than a copy. */
export const isDisposable = (value: unknown): value is Uint8Array<ArrayBuffer> =>
  copies.has(value as object);

/** The bytes of anything that holds some. */
export async function toBytes(value: unknown): Promise<Uint8Array | undefined> {
  if (tag(value) === "Uint8Array") return value as Uint8Array;
  if (tag(value) === "ArrayBuffer") return new Uint8Array(value as ArrayBuffer);
  if (!["Blob", "File"].includes(tag(value))) return undefined;
  return disposable(new Uint8Array(await (value as Blob).arrayBuffer()));
}

function fromRows(rows: Rows): Entries {
  const names = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (tag(row) !== "Object") refuse(`row ${index + 1} must be an object of cells by column name`);
    for (const name of Object.keys(row)) names.add(name);
  }
  const cell = (row: Rows[number], name: string) => (Object.hasOwn(row, name) ? row[name] : null);
  return [...names].map((name) => [name, rows.map((row) => cell(row, name))]);
}

function fromColumns(columns: Columns): Entries {
  const entries = Object.entries(columns);
  for (const [name, cells] of entries) {
    if (!tag(cells).endsWith("Array")) refuse(`column "${name}" must be an array`);
    const [first, { length }] = entries[0];
    if (cells.length !== length) {
      refuse(`column "${name}" has ${cells.length} cells, but "${first}" has ${length}`);
    }
  }
  return entries;
}

const isNumeric = (cell: Cell) =>
  cell === null || cell === undefined || (typeof cell === "number" && Math.abs(cell) !== Infinity);

function field(cell: Cell, column: string): string {
  if (isNumeric(cell)) return Number.isFinite(cell) ? String(cell) : "";
  if (typeof cell === "boolean") return cell ? "1" : "0";
  if (typeof cell !== "object") return `"${String(cell).replaceAll('"', '""')}"`;
  if (tag(cell) === "Date" && !isNaN(Number(cell))) return (cell as Date).toISOString();
  return refuse(`column "${column}" holds a cell that is not a number, text or a valid date`);
}

// Text goes through the CSV reader, so that "NA" or "1.5" in an array means what it does in a file.
function toCsv(entries: Entries): string {
  const lines = [entries.map(([name]) => field(name, name)).join()];
  for (let row = 0; row < entries[0][1].length; row++) {
    lines.push(entries.map(([name, cells]) => field(cells[row], name)).join());
  }
  return lines.join("\n");
}

/** @internal */
export async function toWire(data: Data): Promise<WireData> {
  if (data instanceof Table) return wireTable(data);
  if (typeof data === "string") return disposable(new TextEncoder().encode(data));
  const bytes = await toBytes(data);
  if (bytes) return bytes;
  if (!Array.isArray(data) && tag(data) !== "Object") {
    refuse(`the data must be CSV text or bytes, rows, columns or a Table, not ${tag(data)}`);
  }
  const entries = Array.isArray(data) ? fromRows(data) : fromColumns(data as Columns);
  const numeric = entries.every(([, cells]) => Array.prototype.every.call(cells, isNumeric));
  if (!numeric) return toWire(toCsv(entries));
  const columns = entries.map(([name, cells]) => ({
    name,
    cells: ArrayBuffer.isView(cells)
      ? new Float64Array(cells as ArrayLike<number>)
      : Float64Array.from(cells, (cell) => (cell ?? NaN) as number),
    labels: [],
  }));
  return { columns, notes: [] };
}
