// IndexedDB keeps what a reload must not lose.
import type { Options, Summary, TableOptions } from "driftline";
import { clear, createStore, getMany, setMany } from "idb-keyval";

export interface OwnTable {
  name: string;
  contents: Blob;
  /** Tells it from another file of the same name. */
  id?: number;
}

export interface OwnModel {
  bytes: Uint8Array<ArrayBuffer>;
  summary?: Summary;
  unfinished?: boolean;
  /** This says what the model was trained on, unless it came from a file. */
  origin?: { table: Omit<OwnTable, "contents">; options: Options };
}

export interface Kept {
  table?: OwnTable;
  /** The visitor's corrections to how the table is read. */
  options?: TableOptions;
  model?: OwnModel;
}

const store = createStore("driftline", "work");

/** Stores all of the changes, or none. */
export async function keep(changes: Kept): Promise<void> {
  await setMany(Object.entries(changes), store);
}

export async function recall(): Promise<Kept> {
  const [table, options, model] = await getMany<unknown>(["table", "options", "model"], store);
  return { table, options, model } as Kept;
}

export async function forget(): Promise<void> {
  await clear(store);
}
