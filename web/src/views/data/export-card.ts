// The numbers of the chart, the downloads, and the code that gives the same.
import { counted, messageOf } from "../../basics/format";
import { forPage } from "../../basics/spelling";
import type { Lab } from "../../lab";
import { retrains, type Request } from "../../lab/request";
import { download, fillList, fillTable } from "../../ui/dom";
import type { View } from "../../ui/view";
import type { ForecastCard } from "./forecast-card";
import type { Drawn } from "./picture";
import { MODEL_FILE, recipes, TABLE_FILE } from "./recipes";

const RESULTS = { forecast: "forecast", fill: "filled table", test: "test", fates: "fates" };

export class ExportCard {
  #shown?: { request: Request; drawn: Drawn };

  constructor(
    private readonly view: View,
    private readonly lab: Lab,
    card: ForecastCard,
  ) {
    const downloads: Record<
      string,
      (request: Request, drawn: Drawn) => Promise<[string, Blob]> | [string, Blob]
    > = {
      "save-forecast": async (request) => {
        const { file, rows, notes } = await lab.answerFile(request);
        const name = `${request.job}.csv`;
        fillList(view.part("saved"), [
          `The file ${name} has ${counted(rows, "row")}.`,
          ...notes.map(forPage),
        ]);
        return [name, file];
      },
      "save-futures": async (request, { sampled }) => [
        "futures.csv",
        await lab.futuresFile(request, sampled!),
      ],
      "save-chart": async () => ["chart.png", await card.picture()],
      "save-model": ({ model }) => [MODEL_FILE, new Blob([model!.bytes])],
      "save-table": async (request) => [TABLE_FILE, (await lab.inputs(request)).data],
    };
    for (const [name, make] of Object.entries(downloads)) {
      const save = async () => {
        // The click may have ended an edit, whose answer is still to come.
        await card.settled();
        download(...(await make(this.#shown!.request, this.#shown!.drawn)));
      };
      view.onClick(name, save, this.#report);
    }
    for (const name of ["script", "command", "refit"]) {
      view.onClick(`copy-${name}`, () => this.#copy(name), this.#report);
    }
  }

  async show(request: Request, drawn: Drawn): Promise<void> {
    const { view } = this;
    const key = (of?: Request) => JSON.stringify({ ...of, model: of?.model?.id });
    if (key(request) !== key(this.#shown?.request)) fillList(view.part("saved"), []);
    this.#shown = { request, drawn };
    this.#report();
    fillTable(view.part("numbers"), drawn.numbers?.head ?? [], drawn.numbers?.rows ?? []);
    view.part("numbers").parentElement!.hidden = !drawn.numbers;
    view.part("save-forecast").textContent = `Download the ${RESULTS[request.job]}`;
    view.part("save-futures").hidden = drawn.sampled === undefined;

    // A request that has no answer has no code either, and the chart says why.
    const inputs = request.model && drawn.numbers && (await this.lab.inputs(request));
    view.part("needs").closest("details")!.hidden = !inputs;
    const texts = inputs && recipes(request, inputs.madeHere, inputs.options);
    for (const name of ["script", "command", "refit"] as const) {
      view.part(name).textContent = texts?.[name] ?? "";
      view.part(name).parentElement!.hidden = !texts?.[name];
    }
    view.part("save-table").hidden = !inputs?.madeHere;
    const table = inputs?.madeHere
      ? `${TABLE_FILE}, which is the table as the page has it`
      : "your table";
    view.part("needs").textContent = retrains(request)
      ? `Run these beside ${table}. They train anew, so the command line’s numbers differ a little.`
      : `Run these beside the downloaded model and ${table}.`;
  }

  async #copy(name: string): Promise<void> {
    await navigator.clipboard.writeText(this.view.part(name).textContent);
    const button = this.view.part(`copy-${name}`);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  readonly #report = (error?: unknown) => {
    this.view.part("export-problem").textContent = messageOf(error ?? "");
  };
}
