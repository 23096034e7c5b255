import { load, type Options, type Reading, type TableOptions } from "driftline";
import { openLab } from "../../lab";
import { download, messageOf } from "../../ui/dom";
import { whole } from "../../ui/format";
import { coalesced } from "../../ui/pacing";
import { Transport } from "../../ui/transport";
import { View } from "../../ui/view";
import { commonOptions } from "../settings";
import { Browser } from "./browser";
import { columnsCard } from "./columns";
import { command, script, type Recipe } from "./recipes";
import { showScores } from "./scores";
import { watchSources } from "./sources";
import { forget, keep, recall, type Kept } from "./storage";
import markup from "./view.html?raw";

/** A larger file is past what the package reads, and is refused before it is copied. */
const MOST_BYTES = 800e6;

export function dataView(): View {
  const view = new View(markup);
  const lab = openLab(view.report);
  const browser = new Browser(view, lab);
  const showColumns = columnsCard(view, (options) => void correct(options).catch(view.report));
  const input = (name: string) => view.part<HTMLInputElement>(name);

  let work: Kept = {};
  let reading: Reading | undefined;
  /** The kept model can be used on the open table. */
  let fits = false;
  /** From a paused training. It is shown, but does not replace a finished model in storage. */
  let draft: Uint8Array<ArrayBuffer> | undefined;
  const usable = () => draft ?? (fits ? work.model?.bytes : undefined);

  async function remember<Name extends keyof Kept>(name: Name, value: Kept[Name]) {
    work[name] = value;
    await keep(name, value).catch((error) =>
      view.report(`This browser will not keep your work over a reload: ${messageOf(error)}`),
    );
  }

  function trainingOptions(): Options {
    const horizon = (reading?.kind === "paths" && view.text("horizon")) || undefined;
    return { ...work.options, ...commonOptions(view), horizon };
  }

  function recipe(): Recipe {
    const times = input("times").value.trim() || input("times").placeholder;
    const until = input("until").value.trim() || undefined;
    return { file: work.table?.name ?? "", options: trainingOptions(), times, until };
  }

  function showRecipes(): void {
    view.part("script").textContent = script(recipe());
    view.part("command").textContent = command(recipe());
  }

  async function showModel(): Promise<void> {
    view.part("forget").hidden = !work.table && !work.model;
    view.part("export-card").hidden = view.part("evaluate").hidden = !usable();
    const summary = fits && !draft ? work.model?.summary : undefined;
    await showScores(
      view,
      summary && {
        where: "On data held out from its training",
        evaluation: summary.heldOut,
        reading: summary.reading,
        remarks: [`Training stopped after ${whole(summary.steps)} steps: ${summary.stopped}.`],
      },
    );
    await browser.show(usable());
  }

  const reopen = coalesced(async () => {
    const { table, options = {}, model } = work;
    reading = undefined;
    fits = false;
    browser.open();
    transport.reset();
    view.part("reading-card").hidden = !table;
    view.part("file-name").textContent = table?.name ?? "";
    view.part("reading").textContent = "Reading…";
    view.part("problem").textContent = "";
    view.part("training-card").inert = true;
    const description = table
      ? await lab.open(table.contents, options, model?.bytes)
      : { columns: [] };
    ({ reading } = description);
    fits = Boolean(reading && model && !description.misfit);
    showColumns(description, options);
    view.part("training-card").inert = false;
    view.part("training-card").hidden = view.part("forecast-card").hidden = !reading;
    for (const element of view.root.querySelectorAll<HTMLElement>("[data-kind]")) {
      element.hidden = element.dataset.kind !== reading?.kind;
    }
    view.part("notice").textContent = !model
      ? ""
      : !table
        ? "The model is loaded. Now choose a table to forecast."
        : reading && !fits
          ? `The kept model does not suit this table (${description.misfit}). A finished training will replace it.`
          : "";
    browser.open(reading);
    await showModel();
  });

  async function correct(options: TableOptions): Promise<void> {
    await Promise.all([remember("options", options), reopen()]);
  }

  const transport = new Transport(view, {
    prepare: () => Promise.resolve({ data: work.table!.contents, methods: [trainingOptions()] }),
    draw: () => Promise.resolve(),
    // A forecast of a long series is slow, so even the drawing goes at the pace of scoring.
    async score({ models: [latest], best, state, signal }) {
      if (state === "running") return browser.show(await latest.save());
      const [model] = await best();
      const bytes = await model.save();
      if (signal.aborted) return;
      const unfinished = state === "paused";
      draft = unfinished ? bytes : undefined;
      if (!unfinished || !work.model || work.model.unfinished) {
        fits = true;
        view.part("notice").textContent = "";
        await remember("model", { bytes, summary: model.summary, unfinished });
      }
      await showModel();
    },
    clear() {
      draft = undefined;
      showModel().catch(view.report);
    },
  });

  watchSources(view, {
    async table(file, options = {}) {
      if (file.size > MOST_BYTES) throw new Error("The file is over 800 MB. Use the command line.");
      // A copy, since a picked file can no longer be read once it changes on disk.
      const contents = await new Response(file.stream()).blob();
      input("times").value = input("until").value = "";
      await Promise.all([remember("table", { name: file.name, contents }), correct(options)]);
    },
    async model(file) {
      await remember("model", { bytes: await (await load(file)).save() });
      await reopen();
    },
  });

  function onClick(name: string, act: () => Promise<unknown>, report = view.report): void {
    view.part(name).addEventListener("click", () => {
      report();
      act().catch(report);
    });
  }
  const reportExport = (error?: unknown) => {
    view.part("export-problem").textContent = error === undefined ? "" : messageOf(error);
  };
  const saves = {
    "save-forecast": async () =>
      download("forecast.csv", await lab.forecastFile(usable()!, recipe().times, recipe().until)),
    "save-model": () => Promise.resolve(download("model.safetensors", new Blob([usable()!]))),
    "save-chart": async () => download("chart.png", await browser.picture()),
  };
  for (const [name, save] of Object.entries(saves)) onClick(name, save, reportExport);
  for (const name of ["script", "command"]) {
    const button = view.part(`copy-${name}`);
    const copy = async () => {
      await navigator.clipboard.writeText(view.part(name).textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    };
    onClick(`copy-${name}`, copy, reportExport);
  }
  onClick("evaluate", async () => {
    const evaluation = await lab.evaluate(usable()!);
    const remarks = ["If the model was trained on this table, these scores flatter it."];
    await showScores(view, { where: "On this table", evaluation, reading: reading!, remarks });
  });
  onClick("forget", async () => {
    work = {};
    await Promise.all([forget(), reopen()]);
  });

  browser.onSuggestion = (times) => {
    input("times").placeholder = times;
    showRecipes();
  };
  view.part("export-card").addEventListener("input", showRecipes);
  view.onSettings = () => {
    transport.reset();
    showRecipes();
  };
  recall()
    .then((kept) => {
      work = { ...kept, ...work };
      return reopen();
    })
    .catch(() => {}); // without storage there is nothing to recall, and `remember` will say so
  return view;
}
