// IndexedDB keeps what a reload must not lose. Each tab has a shelf of its own there, so that no
// tab overwrites another's work.
import { createStore, delMany, entries, keys, setMany } from "idb-keyval";
import type { Corrections, OwnModel, OwnTable, Source } from "../../lab/request";

export interface Kept {
  table?: OwnTable;
  corrections?: Corrections;
  /** The table before this one. */
  previous?: Source;
  model?: OwnModel;
}

const store = createStore("driftline", "work");
const SHELF = "driftline-shelf";

/** A reloaded page may start before the old one has let go of its lock. */
const HANDOVER_MS = 1000;

/** A key is the name of its shelf, which ends in a slash, and then that of a field. */
const shelfOf = (key: string) => key.slice(0, key.lastIndexOf("/") + 1);

/** Locks a shelf for as long as the page is open. Pages that are not secure have no locks. */
function claim(shelf: string, options: LockOptions): Promise<boolean> {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(false);
    const hold = (lock: Lock | null) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    };
    navigator.locks.request(SHELF + shelf, options, hold).catch(() => resolve(false));
  });
}

export class Shelf {
  #name = `${Math.random().toString(36).slice(2)}/`;
  #stored: Kept = {};

  /**
   * Takes this tab's shelf back after a reload, or else the latest of a closed tab. Failing both, it
   * starts a new one with a copy of the latest work.
   */
  async open(): Promise<Kept> {
    const all = await entries<string, unknown>(store);
    const contents = (shelf: string): Kept & { at?: number } =>
      Object.fromEntries(
        all
          .filter(([key]) => shelfOf(key) === shelf)
          .map(([key, value]) => [key.slice(shelf.length), value]),
      );
    const shelves = [...new Set(all.map(([key]) => shelfOf(key)))];
    shelves.sort((a, b) => (contents(b).at ?? 0) - (contents(a).at ?? 0));

    const own = sessionStorage.getItem(SHELF);
    for (const shelf of own === null ? shelves : [own]) {
      const wait =
        own === null ? { ifAvailable: true } : { signal: AbortSignal.timeout(HANDOVER_MS) };
      if (!(await claim(shelf, wait))) continue;
      sessionStorage.setItem(SHELF, (this.#name = shelf));
      return (this.#stored = contents(shelf));
    }
    await claim(this.#name, { ifAvailable: true });
    const original = own ?? shelves.at(0);
    return original === undefined ? {} : contents(original);
  }

  /** Stores all that has changed, or nothing. */
  async keep(work: Kept): Promise<void> {
    const changes = Object.entries({ ...work, at: Date.now() }).filter(
      ([field, value]) => value !== this.#stored[field as keyof Kept],
    );
    await setMany(
      changes.map(([field, value]) => [this.#name + field, value]),
      store,
    );
    this.#stored = work;
    sessionStorage.setItem(SHELF, this.#name);
  }

  /** The keys of this shelf and of those that no open tab holds. */
  async #abandoned(): Promise<string[]> {
    const { held = [] } = (await navigator.locks?.query()) ?? {};
    const isOpen = (shelf: string) =>
      shelf !== this.#name && held.some(({ name }) => name === SHELF + shelf);
    return (await keys<string>(store)).filter((key) => !isOpen(shelfOf(key)));
  }

  async hasOthers(): Promise<boolean> {
    return (await this.#abandoned()).some((key) => shelfOf(key) !== this.#name);
  }

  /** Also removes what closed tabs have left. */
  async forget(): Promise<void> {
    this.#stored = {};
    sessionStorage.setItem(SHELF, this.#name);
    await delMany(await this.#abandoned(), store);
  }
}
