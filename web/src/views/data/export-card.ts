// The downloads, and the code that would make the same forecast.
import type { Lab } from "../../lab";
import { messageOf } from "../../basics/format";
import { download } from "../../ui/dom";
import type { View } from "../../ui/view";
import { command, script, type Job } from "./recipes";

export class ExportCard {
  #shown?: { model: Uint8Array<ArrayBuffer>; job: Job };

  constructor(
    private readonly view: View,
    lab: Lab,
    picture: () => Promise<Blob>,
  ) {
    const downloads = {
      "save-forecast": async () => {
        const { times, until } = this.#request;
        download("forecast.csv", await lab.forecastFile(this.#shown!.model, times, until));
      },
      "save-model": () => download("model.safetensors", new Blob([this.#shown!.model])),
      "save-chart": async () => download("chart.png", await picture()),
    };
    for (const [name, save] of Object.entries(downloads)) view.onClick(name, save, this.#report);
    for (const name of ["script", "command"]) {
      view.onClick(`copy-${name}`, () => this.#copy(name), this.#report);
    }
    view.part("export-card").addEventListener("input", () => this.#showRecipes());
  }

  /** With no model, the card is hidden. */
  show(shown?: { model: Uint8Array<ArrayBuffer>; job: Job }): void {
    this.#shown = shown;
    this.view.part("export-card").hidden = !shown;
    this.#report();
    this.#showRecipes();
  }

  /** The times to forecast at, unless the visitor gives others. */
  suggest(times: string): void {
    this.view.input("times").placeholder = times;
    this.#showRecipes();
  }

  /** Times that suited one table mean nothing for the next. */
  clearTimes(): void {
    this.view.input("times").value = this.view.input("until").value = "";
  }

  get #request() {
    const [times, until] = [this.view.input("times"), this.view.input("until")];
    return {
      times: times.value.trim() || times.placeholder,
      until: until.value.trim() || undefined,
    };
  }

  #showRecipes(): void {
    if (!this.#shown) return;
    const recipe = { ...this.#shown.job, ...this.#request };
    this.view.part("script").textContent = script(recipe);
    this.view.part("command").textContent = command(recipe);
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
