import { DriftlineError } from "./errors.js";
import { engine } from "./runtime.js";
import type { WireColumn, WireTable } from "./wire.js";

/** @internal */
export let wireTable: (table: Table) => WireTable;

/** Columns of equal length: a simulation, a forecast, or a table that was read. */
export class Table {
  readonly names: readonly string[];
  /** The number of rows. */
  readonly length: number;
  /** Such as: some times lie beyond the trained horizon. */
  readonly notes: readonly string[];
  readonly #columns: WireColumn[];

  static {
    wireTable = (table) => ({ columns: table.#columns, notes: [...table.notes] });
  }

  /** @internal */
  constructor({ columns, notes }: WireTable) {
    this.#columns = columns;
    this.names = columns.map(({ name }) => name);
    this.length = columns[0]?.cells.length ?? 0;
    this.notes = notes;
  }

  /** A numeric column, by name or position, with NaN in its empty cells. */
  numbers(column: string | number): Float64Array {
    const { name, cells, labels } = this.#find(column);
    if (labels.length > 0) throw new DriftlineError("bad_table", `column "${name}" holds text`);
    return cells;
  }

  /** Any column as text, with "" in its empty cells. */
  text(column: string | number): string[] {
    const { cells, labels } = this.#find(column);
    return Array.from(cells, (cell) => (isNaN(cell) ? "" : (labels[cell] ?? String(cell))));
  }

  /** Each column by name, as a value that `postMessage` can carry. */
  columns(): Record<string, Float64Array | string[]> {
    return Object.fromEntries(
      this.#columns.map(({ name, cells, labels }) => [
        name,
        labels.length > 0 ? this.text(name) : cells,
      ]),
    );
  }

  /** An object for each row, with null in its empty cells. */
  rows(): Record<string, number | string | null>[] {
    return Array.from({ length: this.length }, (_, row) =>
      Object.fromEntries(
        this.#columns.map(({ name, cells, labels }) => [
          name,
          isNaN(cells[row]) ? null : (labels[cells[row]] ?? cells[row]),
        ]),
      ),
    );
  }

  /** The rows whose index passes the test. */
  filter(test: (row: number) => boolean): Table {
    const kept: number[] = [];
    for (let row = 0; row < this.length; row++) if (test(row)) kept.push(row);
    const columns = this.#columns.map((column) => ({
      ...column,
      cells: Float64Array.from(kept, (row) => column.cells[row]),
    }));
    return new Table({ columns, notes: [...this.notes] });
  }

  /** The text that the command line would write. */
  async toCsv(): Promise<string> {
    return new TextDecoder().decode((await engine()).call("write", wireTable(this)));
  }

  #find(name: string | number): WireColumn {
    const column = this.#columns[typeof name === "number" ? name : this.names.indexOf(name)];
    if (column) return column;
    throw new DriftlineError("bad_table", `no column "${name}" among ${this.names.join(", ")}`);
  }
}
