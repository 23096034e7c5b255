// What a reload must not lose, in IndexedDB.
import type { Summary, TableOptions } from "driftline";
import { clear, createStore, getMany, set } from "idb-keyval";

export interface Kept {
  table?: { name: string; contents: Blob };
  options?: TableOptions;
  model?: { bytes: Uint8Array<ArrayBuffer>; summary?: Summary; unfinished?: boolean };
}

const store = createStore("driftline", "work");

export async function keep<Name extends keyof Kept>(name: Name, value: Kept[Name]): Promise<void> {
  await set(name, value, store);
}

export async function recall(): Promise<Kept> {
  const [table, options, model] = await getMany<unknown>(["table", "options", "model"], store);
  return { table, options, model } as Kept;
}

export async function forget(): Promise<void> {
  await clear(store);
}
