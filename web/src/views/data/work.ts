// The visitor's table and model, and the rules that keep them from being lost.
import type { Options, TableOptions } from "driftline";
import { messageOf } from "../../basics/format";
import { forget, keep, recall, type Kept, type OwnModel, type OwnTable } from "./storage";

/** A table, and the corrections to read it with. */
export interface Source {
  table: OwnTable;
  options: TableOptions;
}

export class Work {
  /** The latest table that could be read. One that cannot never replaces it. */
  source?: Source;
  model?: OwnModel;
  /** The training under way gives a draft, which is shown in place of `model` but not stored. */
  draft?: OwnModel;

  constructor(private readonly report: (message: string) => void) {}

  async recall(): Promise<void> {
    // Without storage there is nothing to recall, and the first change will say so.
    const { table, options = {}, model } = await recall().catch((): Kept => ({}));
    this.source ??= table && { table, options };
    this.model ??= model;
  }

  async keepSource(source: Source): Promise<void> {
    const { table, options } = source;
    const isNew = table !== this.source?.table;
    this.source = source;
    // A copy, since a picked file can no longer be read once it changes on disk.
    if (isNew) table.contents = await new Response(table.contents.stream()).blob();
    if (table === this.source?.table) await this.#store(isNew ? this.source : { options });
  }

  /** An unfinished model replaces only another such; beside a finished one, it stays a draft. */
  async keepModel(model: OwnModel): Promise<void> {
    const yields = model.unfinished && this.model && !this.model.unfinished;
    this.draft = yields ? model : undefined;
    if (yields) return;
    this.model = model;
    await this.#store({ model });
  }

  async forget(): Promise<void> {
    this.source = this.model = this.draft = undefined;
    await forget();
  }

  isOnThisTable({ origin }: OwnModel): boolean {
    return origin !== undefined && origin.table.id === this.source?.table.id;
  }

  /** Says how a model differs from what these options would train, or nothing if it does not. */
  caveat(model: OwnModel, options: Options): string {
    const { origin, unfinished } = model;
    if (!origin) return "a saved model";
    if (!this.isOnThisTable(model)) return `a model trained earlier, on “${origin.table.name}”`;
    if (JSON.stringify(origin.options) !== JSON.stringify(options)) {
      return "a model trained with other settings";
    }
    return unfinished ? "an unfinished training" : "";
  }

  #store(changes: Kept): Promise<void> {
    return keep(changes).catch((error) =>
      this.report(`This browser will not keep your work over a reload: ${messageOf(error)}`),
    );
  }
}
