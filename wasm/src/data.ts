// Turns each form of data into one that the core reads.
import { DriftlineError } from "./errors.js";
import type { TableOptions } from "./options.js";
import { engine } from "./runtime.js";
import { Table, wireTable } from "./table.js";
import { pack, type WireColumn, type WireData } from "./wire.js";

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

// Types are told by their tag, since `instanceof` fails on values from another frame or context.
const tag = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

const isBlob = (value: unknown): value is Blob => ["Blob", "File"].includes(tag(value));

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
  return isBlob(value) ? disposable(new Uint8Array(await value.arrayBuffer())) : undefined;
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

function holdsNumbers(cells: ArrayLike<Cell>): boolean {
  for (let row = 0; row < cells.length; row++) if (!isNumeric(cells[row])) return false;
  return true;
}

function toNumbers(cells: ArrayLike<Cell>): Float64Array {
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) numbers[row] = (cells[row] ?? NaN) as number;
  return numbers;
}

function textOf(cell: NonNullable<Cell>, column: string): string {
  if (typeof cell === "string") return cell;
  if (typeof cell === "boolean") return cell ? "1" : "0";
  if (typeof cell !== "object") {
    const text = String(cell);
    // Beside text with decimal commas, 1.234 would be read as a thousand and more.
    return text.at(-4) === "." ? `${text}0` : text;
  }
  if (tag(cell) === "Date" && !isNaN(Number(cell))) return cell.toISOString();
  return refuse(`column "${column}" holds a cell that is not a number, text or a valid date`);
}

function toColumn([name, given]: Entries[number]): WireColumn {
  if (holdsNumbers(given)) return { name, cells: toNumbers(given) };
  const cells = new Float64Array(given.length).fill(NaN);
  const places = new Map<string, number>();
  for (let row = 0; row < given.length; row++) {
    const cell = given[row];
    if (cell === null || cell === undefined || Number.isNaN(cell)) continue;
    const text = textOf(cell, name);
    let place = places.get(text);
    if (place === undefined) places.set(text, (place = places.size));
    cells[row] = place;
  }
  return { name, cells, labels: pack([...places.keys()]) };
}

function decode(bytes: Uint8Array, encoding: string): string {
  let decoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new DriftlineError(
      "bad_option",
      `\`encoding\` is "${encoding}", which is not known here`,
    );
  }
  try {
    // Without `stream`, some releases of Node read windows-1252 as ISO 8859-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return refuse(`the table is not in ${encoding}, which \`encoding\` names`);
  }
}

/** @internal */
export async function toWire(data: Data, options?: TableOptions): Promise<WireData> {
  if (data instanceof Table) return wireTable(data);
  if (typeof data === "string") return disposable(new TextEncoder().encode(data));
  if (isBlob(data)) (await engine()).call("checkCsvSize", data.size);
  const bytes = await toBytes(data);
  if (bytes) return options?.encoding ? toWire(decode(bytes, options.encoding)) : bytes;
  if (!Array.isArray(data) && tag(data) !== "Object") {
    refuse(`the data must be CSV text or bytes, rows, columns or a Table, not ${tag(data)}`);
  }
  const entries = Array.isArray(data) ? fromRows(data) : fromColumns(data as Columns);
  return { columns: entries.map(toColumn), notes: [], unread: true };
}
