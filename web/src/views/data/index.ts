import { load, type Options } from "driftline";
import { coalesced } from "../../basics/pacing";
import { openLab } from "../../lab";
import { isTrainedOn, type OwnModel, type Source } from "../../lab/request";
import type { Description } from "../../lab/tables";
import { TrainingControls } from "../../ui/training-controls";
import { View } from "../../ui/view";
import { commonOptions } from "../settings";
import { ColumnsCard } from "./columns-card";
import { ExportCard } from "./export-card";
import { ForecastCard } from "./forecast-card";
import { ModelCard } from "./model-card";
import { sampleTable } from "./samples";
import { Sources } from "./sources";
import markup from "./view.html?raw";
import { UNCORRECTED, Work } from "./work";

/** Says how a model differs from what these options would train, or nothing if it does not. */
function caveatOf(model: OwnModel, source: Source, options: Options): string {
  const { origin, unfinished } = model;
  if (!origin) return "This is a saved model.";
  if (!isTrainedOn(model, source)) return `It was trained earlier, on “${origin.table.name}”.`;
  if (JSON.stringify(origin.options) !== JSON.stringify(options))
    return "It was trained with other settings.";
  return unfinished ? "Its training is unfinished." : "";
}

export function dataView(): View {
  const view = new View(markup);
  const lab = openLab();
  const work = new Work(view.report);
  const columns = new ColumnsCard(view, (corrections) =>
    open({ table: asked!.table, corrections }),
  );
  const modelCard = new ModelCard(view, lab);
  const forecastCard = new ForecastCard(view, lab, async (request, drawn) => {
    const { source, found } = shown ?? {};
    const settled = request.source === source && request.model && controls.state !== "running";
    if (settled) {
      view.part("caveat").textContent = caveatOf(request.model!, source, trainingOptions());
      await Promise.all([
        exports.show(request, drawn),
        modelCard.show(request, found!.reading!, drawn.scores),
      ]);
    }
    showResults(Boolean(settled) && shown?.source === source);
  });
  const exports: ExportCard = new ExportCard(view, lab, forecastCard);

  /** This is what the visitor last chose, whether or not it can be read. */
  let asked: Source | undefined;
  /** This is shown while the visitor has no table, and is not kept. */
  let example: Source | undefined;
  /** The latest table that could be read, which a training belongs to. */
  let accepted: Source | undefined;
  /** This is set while that table is the one on the page. */
  let shown: { source: Source; found: Description } | undefined;
  /** This counts the tables that wait for a training to pause. */
  let pausing = 0;
  let origin: OwnModel["origin"];

  function trainingOptions(): Options {
    const { training, reading } = shown!.found;
    const ofPaths = (name: string) => (reading!.kind === "paths" && view.text(name)) || undefined;
    const own = { model: ofPaths("model") as Options["model"], horizon: ofPaths("horizon") };
    return { ...training!.options, ...commonOptions(view), ...own };
  }

  function notice(
    source: Source,
    { reading, problem, misfit }: Description,
    model?: OwnModel,
  ): string {
    if (!model || (problem && problem === misfit)) return "";
    const name = model.origin ? `The model of “${model.origin.table.name}”` : "The saved model";
    if (!misfit)
      return isTrainedOn(model, source)
        ? ""
        : `${name} forecasts this table, and its columns are used.`;
    if (source === example) return `${name} is ready. Now open a table for it.`;
    return `${name} is kept, but ${reading ? "not used here" : "cannot read this table either"}. ${misfit}`;
  }

  function showResults(visible: boolean): void {
    view.part("model-card").hidden = view.part("export-card").hidden = !visible;
  }

  async function accept(source: Source): Promise<void> {
    if (source.table.id !== accepted?.table.id) {
      forecastCard.clear();
      if (accepted && accepted !== example) view.unset("horizon");
    }
    accepted = source;
    controls.reset();
    if (source !== example && source !== work.source) await work.keepSource(source);
  }

  function showReading(source: Source, found: Description, model?: OwnModel): void {
    columns.show(found, source.corrections);
    view.part("notice").textContent = notice(source, found, model);
    view.part("afresh").hidden =
      !model || Boolean(found.misfit) || !found.reading || isTrainedOn(model, source);
    view.part("forget").hidden = source === example && !work.model;
    const back = wayBack();
    view.part("back").hidden = !back;
    view.part("back").textContent =
      back?.table === source.table ? "Go back" : `Go back to ${back?.table.name}`;
    for (const element of view.root.querySelectorAll<HTMLElement>("[data-kind]")) {
      if (found.reading) element.hidden = element.dataset.kind !== found.reading.kind;
    }
  }

  const wayBack = () => (asked === accepted ? work.previous : accepted);

  /** Shows whatever depends on the table or on the model. */
  const show = coalesced(async () => {
    const source = asked;
    if (!source || pausing > 0) return;
    const model = (source === accepted && work.draft) || work.model;
    const found = await lab.describe(source, model);
    if (source !== asked) return;
    if (found.reading && source !== accepted) {
      if (!work.mayDropDraft()) return open(accepted!);
      await accept(source);
      if (source !== asked) return;
    }
    const { reading, misfit } = found;
    const used = misfit ? undefined : model;
    shown = reading && { source, found };
    showReading(source, found, model);
    Object.assign(view.part("training-card"), { inert: false, hidden: !reading });
    view.part("forecast-card").hidden = !reading;
    controls.rest(used && (isTrainedOn(used, source) ? "Trained earlier" : "Using the kept model"));
    await forecastCard.show(
      reading && { source, reading, model: used, changing: controls.state === "running" },
    );
  });

  const refresh = () => {
    view.part("retry").hidden = true;
    return show().catch((error) => {
      view.report(error);
      view.part("retry").hidden = false;
    });
  };

  function open(source: Source): void {
    asked = source;
    shown = undefined;
    view.report();
    sources.show(source.table);
    columns.showBusy(source.table, source.corrections);
    view.part("training-card").inert = true;
    showResults(false);
    forecastCard.leaveTest();
    void forecastCard.show();
    // The training waits, with its model kept, until the new table has proved readable.
    pausing++;
    void controls
      .pause()
      .then(() => pausing--)
      .then(refresh);
  }

  async function openExample(): Promise<void> {
    open((example ??= { table: await sampleTable(0), corrections: UNCORRECTED }));
  }

  const controls: TrainingControls = new TrainingControls(view, {
    mayStart: () => Boolean(shown) && work.mayReplaceModel("This training"),
    prepare() {
      const { table, corrections } = shown!.source;
      origin = {
        table: { id: table.id, name: table.name },
        corrections,
        options: trainingOptions(),
      };
      forecastCard.leaveTest();
      return Promise.resolve({ data: shown!.found.training!.data, methods: [origin.options] });
    },
    // A large table is slow to forecast, so even the drawing goes at the pace of scoring.
    async score({ models: [latest], best, step, state, signal }) {
      const [model] = state === "running" ? [latest] : await best();
      const bytes = await model.save();
      if (signal.aborted || step === 0) return;
      const own = {
        id: Math.random(),
        bytes,
        summary: model.summary,
        unfinished: !model.summary,
        origin,
      };
      if (state === "running") work.draft = own;
      else await work.keepModel(own);
      await refresh();
    },
    clear() {
      work.draft = undefined;
      void refresh();
    },
    onState(state) {
      view.part<HTMLFieldSetElement>("settings").disabled = state !== "idle" && state !== "done";
      if (state === "running") showResults(false);
    },
  });

  const ready = work.recall().then(() => (work.source ? open(work.source) : openExample()));
  const sources: Sources = new Sources(
    view,
    {
      table: (table) => open({ table, corrections: UNCORRECTED }),
      async model(file) {
        const bytes = await (await load(file)).save();
        if (!work.mayReplaceModel("This file")) return;
        controls.reset();
        const kept = work.keepModel({ id: Math.random(), bytes });
        open(asked!);
        await kept;
      },
    },
    ready,
  );
  view.onClick("back", () => open(wayBack()!));
  view.onClick("retry", refresh);
  view.onClick("forget", async () => {
    if (!(await work.mayForget())) return;
    controls.reset();
    sources.clear();
    // The hidden cards would otherwise still hold the visitor's names and numbers.
    for (const held of view.root.querySelectorAll(".result :is(table, ul, pre)"))
      held.replaceChildren();
    await Promise.all([work.forget(), openExample()]);
  });
  view.onSettings = () => void refresh();
  addEventListener("beforeunload", (event) => work.draft && event.preventDefault());
  return view;
}
