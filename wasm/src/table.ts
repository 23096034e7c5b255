import { DriftlineError } from "./errors.js";
import { engine } from "./runtime.js";
import { fromCore } from "./spelling.js";
import { unpack, type WireColumn, type WireTable } from "./wire.js";

/** @internal */
export let wireTable: (table: Table) => WireTable;

const unpacked = new WeakMap<Uint8Array, string[]>();

/** Returns the function that gives a row's cell: text, a number, or null where it is empty. */
function cellsOf({ cells, labels }: WireColumn): (row: number) => number | string | null {
  if (labels && !unpacked.has(labels)) unpacked.set(labels, unpack(labels));
  const texts = labels && unpacked.get(labels);
  return (row) => (isNaN(cells[row]) ? null : texts ? texts[cells[row]] : cells[row]);
}

/** Columns of equal length: a simulation, a forecast, or a table that was read. */
export class Table {
  readonly names: readonly string[];
  /** The number of rows. */
  readonly length: number;
  /** A note may say, for example, that some times lie beyond the trained horizon. */
  readonly notes: readonly string[];
  readonly #columns: WireColumn[];

  static {
    wireTable = (table) => ({ columns: table.#columns, notes: table.notes });
  }

  /** @internal */
  constructor({ columns, notes }: WireTable) {
    this.#columns = columns;
    this.names = columns.map(({ name }) => name);
    this.length = columns[0]?.cells.length ?? 0;
    this.notes = notes.map(fromCore);
  }

  /** A numeric column, by name or position, with NaN in its empty cells. */
  numbers(column: string | number): Float64Array {
    const { name, cells, labels } = this.#find(column);
    if (labels) throw new DriftlineError("bad_table", `column "${name}" holds text`);
    return cells;
  }

  /** Any column as text, with "" in its empty cells. */
  text(column: string | number): string[] {
    const cell = cellsOf(this.#find(column));
    return this.#eachRow((row) => String(cell(row) ?? ""));
  }

  /** Each column by name, as a value that `postMessage` can carry. */
  columns(): Record<string, Float64Array | string[]> {
    return Object.fromEntries(
      this.#columns.map(({ name, cells, labels }, at) => [name, labels ? this.text(at) : cells]),
    );
  }

  /** An object for each row, with null in its empty cells. */
  rows(): Record<string, number | string | null>[] {
    const { names } = this;
    const cells = this.#columns.map(cellsOf);
    // Filling in a copy is quick, and safe for a column named "__proto__".
    const blank = Object.fromEntries<number | string | null>(names.map((name) => [name, null]));
    return this.#eachRow((row) => {
      const record = { ...blank };
      for (let at = 0; at < names.length; at++) record[names[at]] = cells[at](row);
      return record;
    });
  }

  /** The rows whose index passes the test. */
  filter(test: (row: number) => boolean): Table {
    const kept: number[] = [];
    for (let row = 0; row < this.length; row++) if (test(row)) kept.push(row);
    const columns = this.#columns.map((column) => {
      const cells = new Float64Array(kept.length);
      for (let at = 0; at < kept.length; at++) cells[at] = column.cells[kept[at]];
      return { ...column, cells };
    });
    return new Table({ columns, notes: this.notes });
  }

  /** The text that the command line would write. */
  async toCsv(): Promise<string> {
    return new TextDecoder().decode((await engine()).call("write", wireTable(this)));
  }

  #eachRow<Item>(make: (row: number) => Item): Item[] {
    const items = new Array<Item>(this.length);
    for (let row = 0; row < this.length; row++) items[row] = make(row);
    return items;
  }

  #find(name: string | number): WireColumn {
    const column = this.#columns[typeof name === "number" ? name : this.names.indexOf(name)];
    if (column) return column;
    throw new DriftlineError("bad_table", `no column "${name}" among ${this.names.join(", ")}`);
  }
}
