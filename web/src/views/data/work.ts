// The visitor's table and model, and the rules that keep them from being lost.
import { messageOf } from "../../basics/format";
import type { Corrections, OwnModel, Source } from "../../lab/request";
import { Shelf, type Kept } from "./storage";

export const UNCORRECTED: Corrections = { roles: [], options: {} };

export class Work {
  /** The latest table that could be read. One that cannot never replaces it. */
  source?: Source;
  previous?: Source;
  model?: OwnModel;
  /** The training under way gives a draft, which is shown in place of `model` but not stored. */
  draft?: OwnModel;

  readonly #shelf = new Shelf();
  #storing = Promise.resolve();

  constructor(private readonly report: (message: string) => void) {}

  async recall(): Promise<void> {
    // Without storage there is nothing to recall, and the first change will say so.
    const {
      table,
      corrections = UNCORRECTED,
      previous,
      model,
    } = await this.#shelf.open().catch((): Kept => ({}));
    Object.assign(this, { source: table && { table, corrections }, previous, model });
  }

  keepSource(source: Source): Promise<void> {
    if (source.table.id !== this.source?.table.id) this.previous = this.source;
    this.source = source;
    return this.#store();
  }

  /** An unfinished model replaces only another such; beside a finished one, it stays a draft. */
  async keepModel(model: OwnModel): Promise<void> {
    const yields = model.unfinished && this.model && !this.model.unfinished;
    this.draft = yields ? model : undefined;
    if (yields) return;
    this.model = model;
    await this.#store();
  }

  mayDropDraft(): boolean {
    return !this.draft || confirm("The training that is under way will be lost. Go on?");
  }

  mayReplaceModel(by: string): boolean {
    if (!this.model) return this.mayDropDraft();
    const { origin } = this.model;
    const model = origin
      ? `the model that was trained on “${origin.table.name}”`
      : "the model that you opened";
    return confirm(`${by} will replace ${model}. To keep both, download it first. Go on?`);
  }

  async mayForget(): Promise<boolean> {
    if (await this.#shelf.hasOthers().catch(() => false)) {
      return confirm("Forget this tab’s table and model, and those that closed tabs have left?");
    }
    return !(this.model ?? this.draft) || confirm("Forget the table and the model?");
  }

  async forget(): Promise<void> {
    this.source = this.previous = this.model = this.draft = undefined;
    await this.#storing;
    await this.#shelf.forget();
  }

  #store(): Promise<void> {
    const { source, previous, model } = this;
    return (this.#storing = this.#storing
      .then(() =>
        this.#shelf.keep({
          table: source?.table,
          corrections: source?.corrections,
          previous,
          model,
        }),
      )
      .catch((error) =>
        this.report(`This browser will not keep your work over a reload: ${messageOf(error)}`),
      ));
  }
}
