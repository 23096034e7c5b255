// What the pictures of paths and of snapshots have in common.
import type { Reading } from "driftline";
import type { Key } from "../../charts/legend";
import type { Answer } from "../../lab/answers";
import type { Request } from "../../lab/request";

/** A picture draws its chart, and gives the rest of what the page shows of an answer. */
export interface Drawn {
  title: string;
  keys: Key[];
  problem: string;
  /** A sentence that the visitor asked for, such as the chance of crossing a line. */
  finding?: string;
  notes: readonly string[];
  numbers?: { head: string[]; rows: string[][] };
  scores?: Answer["scores"];
  /** The times after which data could be hidden. */
  cuts: string[];
  /** The subject whose sampled futures are shown. */
  sampled?: string;
}

export interface Picture {
  host: HTMLElement;
  /** Forgets the choices that suited another table. */
  clear(): void;
  /** Adds what this picture's own controls ask for. */
  complete(request: Request): Request | Promise<Request>;
  draw(request: Request, reading: Reading): Promise<Drawn>;
}
