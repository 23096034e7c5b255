import { load, type Evaluation, type Options, type Reading } from "driftline";
import { coalesced } from "../../basics/pacing";
import { openLab } from "../../lab";
import { TrainingControls } from "../../ui/training-controls";
import { View } from "../../ui/view";
import { commonOptions } from "../settings";
import { ColumnsCard } from "./columns-card";
import { ExcerptCard } from "./excerpt-card";
import { ExportCard } from "./export-card";
import { heldOutScores, showScores, wholeTableScores } from "./scores";
import { watchSources } from "./sources";
import type { OwnModel } from "./storage";
import markup from "./view.html?raw";
import { Work, type Source } from "./work";

export function dataView(): View {
  const view = new View(markup);
  const lab = openLab(view.report);
  const work = new Work(view.report);
  const columns = new ColumnsCard(view, (options) => open({ table: asked!.table, options }));
  const excerpt = new ExcerptCard(view, lab, (times) => exports.suggest(times));
  const exports: ExportCard = new ExportCard(view, lab, () => excerpt.picture());

  /** This is what the visitor last chose, whether or not it can be read. */
  let asked: Source | undefined;
  /** This is the reading of `work.source`, while that is the table on the page. */
  let reading: Reading | undefined;
  /** This says why `work.model` cannot be used on that table. */
  let misfit: string | undefined;
  let origin: OwnModel["origin"];
  let scored: { model: OwnModel; reading: Reading; evaluation: Evaluation } | undefined;

  const shownModel = () => reading && (work.draft ?? (misfit ? undefined : work.model));

  function trainingOptions(): Options {
    const horizon = (reading?.kind === "paths" && view.text("horizon")) || undefined;
    return { ...work.source?.options, ...commonOptions(view), horizon };
  }

  const mayDropDraft = () =>
    !work.draft || confirm("The training that was under way will be lost. Open this file anyway?");

  function notice(): string {
    if (work.model && !asked) return "The model is loaded. Now choose a table to forecast.";
    if (!reading || !misfit) return "";
    return `The kept model does not suit this table (${misfit}). A finished training will replace it.`;
  }

  function scoresOf(model?: OwnModel) {
    if (scored && scored.model === model && scored.reading === reading) {
      return wholeTableScores(scored.evaluation, scored.reading);
    }
    return model?.summary && work.isOnThisTable(model) ? heldOutScores(model.summary) : undefined;
  }

  /** Shows whatever depends on the model. A running training has only its chart. */
  const showModel = coalesced(async () => {
    const model = shownModel();
    const settled = controls.running ? undefined : model;
    const training = trainingOptions();
    const caveat = settled && work.caveat(settled, training);
    view.part("forget").hidden = !asked && !work.model;
    view.part("notice").textContent = notice();
    view.part("caveat").textContent = caveat ? `The results below come from ${caveat}.` : "";
    view.part("evaluate").hidden = !settled;
    exports.show(
      settled && {
        model: settled.bytes,
        job: {
          file: work.source!.table.name,
          reading: work.source!.options,
          training: caveat ? undefined : training,
        },
      },
    );
    await showScores(view, scoresOf(settled));
    await excerpt.show(model?.bytes);
  });

  function showTable(read?: Reading): void {
    reading = read;
    excerpt.open(read);
    if (!read) return;
    for (const element of view.root.querySelectorAll<HTMLElement>("[data-kind]")) {
      element.hidden = element.dataset.kind !== read.kind;
    }
  }

  const readAsked = coalesced(async () => {
    const source = asked;
    const cards = [view.part("training-card"), view.part("forecast-card")];
    view.report();
    columns.showBusy(source?.table.name);
    for (const card of cards) card.inert = true;
    showTable();
    showModel().catch(view.report);
    // The training waits, with its model kept, until the new table has proved readable.
    await controls.pause();
    const found =
      source && (await lab.open(source.table.contents, source.options, work.model?.bytes));
    if (source !== asked) return;
    const isNewTable = source?.table !== work.source?.table;
    if (found?.reading && isNewTable && !mayDropDraft()) {
      return open(work.source);
    }
    if (source && found?.reading && source !== work.source) {
      controls.reset();
      if (isNewTable) exports.clearTimes();
      work.keepSource(source).catch(view.report);
    }
    misfit = found?.misfit;
    showTable(found?.reading);
    if (found) columns.show(found, source.options);
    view.part("back").hidden = Boolean(reading) || !work.source || source === work.source;
    view.part("back").textContent = isNewTable
      ? `Go back to ${work.source?.table.name}`
      : "Go back";
    for (const card of cards) Object.assign(card, { inert: false, hidden: !reading });
    await showModel();
  });

  function open(source?: Source): void {
    if (source?.table !== asked?.table) columns.clear();
    asked = source;
    readAsked().catch(view.report);
  }

  const controls: TrainingControls = new TrainingControls(view, {
    prepare() {
      const { contents, ...table } = work.source!.table;
      origin = { table, options: trainingOptions() };
      return Promise.resolve({ data: contents, methods: [origin.options] });
    },
    // A large table is slow to forecast, so even the drawing goes at the pace of scoring.
    async score({ models: [latest], best, step, state, signal }) {
      const [model] = state === "running" ? [latest] : await best();
      const bytes = await model.save();
      if (signal.aborted || step === 0) return;
      const own = { bytes, summary: model.summary, unfinished: !model.summary, origin };
      if (state === "running") work.draft = own;
      else await work.keepModel(own);
      if (work.model === own) misfit = undefined;
      await showModel();
    },
    clear() {
      work.draft = undefined;
      showModel().catch(view.report);
    },
  });

  watchSources(view, {
    table: (file, options = {}) =>
      open({ table: { name: file.name, contents: file, id: Math.random() }, options }),
    async model(file) {
      const bytes = await (await load(file)).save();
      if (!mayDropDraft()) return;
      controls.reset();
      const kept = work.keepModel({ bytes });
      open(asked);
      await kept;
    },
  });
  view.onClick("back", () => open(work.source));
  view.onClick("evaluate", async () => {
    const subject = { model: shownModel()!, reading: reading! };
    scored = { ...subject, evaluation: await lab.evaluate(subject.model.bytes) };
    await showModel();
  });
  view.onClick("forget", async () => {
    controls.reset();
    const forgotten = work.forget();
    open();
    await forgotten;
  });
  view.onSettings = () => controls.reset();
  addEventListener("beforeunload", (event) => work.draft && event.preventDefault());
  void work.recall().then(() => open(asked ?? work.source));
  return view;
}
