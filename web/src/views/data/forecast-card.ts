// Makes one request of the controls, and shows its answer.
import type { Reading } from "driftline";
import { coalesced } from "../../basics/pacing";
import { forPage } from "../../basics/spelling";
import { fillLegend } from "../../charts/legend";
import { picture } from "../../charts/picture";
import type { Lab } from "../../lab";
import { isTrainedOn, type OwnModel, type Request, type Source } from "../../lab/request";
import { fillList, fillSelect } from "../../ui/dom";
import { TimeField } from "../../ui/time-field";
import type { View } from "../../ui/view";
import { PathPicture } from "./path-picture";
import type { Drawn, Picture } from "./picture";
import { SnapshotPicture } from "./snapshot-picture";

const MOST_CHOICES = 1000;

export interface Subject {
  source: Source;
  reading: Reading;
  model?: OwnModel;
  /** The model is a draft of a running training. */
  changing: boolean;
}

/** Says what the visitor must know to read the chart rightly. */
function remarksOn({ model, source, job, options }: Request): string[] {
  if (!model) return ["Press Train to see a forecast."];
  if (job === "test" && !isTrainedOn(model, source)) {
    return [
      "Each value is forecast from the earlier ones. If the model was trained on them, that flatters it.",
    ];
  }
  if (options.until === undefined) return [];
  const seen = isTrainedOn(model, source)
    ? " The model was trained on it, though, which flatters it."
    : "";
  return [`The data after ${options.until} is hidden, in the download too.${seen}`];
}

export class ForecastCard {
  readonly #pictures: Record<Reading["kind"], Picture>;
  readonly #until: TimeField;
  readonly #tabs: HTMLButtonElement[];
  #job: Request["job"] = "forecast";
  #subject?: Subject;
  #drawn?: Drawn & { host: HTMLElement };

  constructor(
    private readonly view: View,
    private readonly lab: Lab,
    /** Called with each request that has been drawn. */
    private readonly onDrawn: (request: Request, drawn: Drawn) => Promise<void>,
  ) {
    const redraw = () => void this.#redraw().catch(view.report);
    this.#pictures = {
      paths: new PathPicture(view, lab, redraw),
      snapshots: new SnapshotPicture(view, lab, redraw),
    };
    this.#until = new TimeField(view.part("until"), redraw);
    view.part("across").addEventListener("change", redraw);
    this.#tabs = [...view.part("jobs").querySelectorAll("button")];
    for (const tab of this.#tabs) {
      tab.addEventListener("click", () => {
        this.#choose(tab.value as Request["job"]);
        redraw();
      });
    }
  }

  /** What suited one table means nothing for the next. */
  clear(): void {
    this.#until.clear();
    for (const picture of Object.values(this.#pictures)) picture.clear();
    for (const name of ["across", "up"]) this.view.part(name).replaceChildren();
  }

  /** Goes back to the forecast, and so ends any test. */
  leaveTest(): void {
    if (this.#job === "test") this.#choose("forecast");
  }

  /** With no subject, the last picture is dimmed. */
  show(subject?: Subject): Promise<void> {
    const { view } = this;
    const before = this.#subject?.reading;
    this.#subject = subject;
    view.part("forecast-card").inert = !subject;
    if (!subject) return Promise.resolve();
    const { reading, model, changing } = subject;
    const ofPaths = reading.kind === "paths";
    const names = reading.coordinates.slice(0, MOST_CHOICES);
    for (const [place, name] of ["across", "up"].entries()) {
      if (String(before?.coordinates) !== String(reading.coordinates) || !view.input(name).value) {
        fillSelect(view.part(name), names, names[place] ?? names[0]);
      }
      view.part(name).parentElement!.hidden = names.length < 2 || (ofPaths && name === "up");
    }
    if (ofPaths) view.part("colour").parentElement!.hidden = true;
    else view.part("subject-field").hidden = view.part("futures-field").hidden = true;
    view.part("requests").hidden = !model;
    view.part("jobs").hidden = !model || changing;
    const offered =
      model && !changing && !this.#tabs.find(({ value }) => value === this.#job)!.hidden;
    this.#choose(offered ? this.#job : "forecast");
    return this.#redraw();
  }

  picture(): Promise<Blob> {
    const { host, title, keys } = this.#drawn!;
    return picture(host, title, keys);
  }

  #choose(job: Request["job"]): void {
    if (this.#job === "test" && job !== "test") this.lab.cancelTest().catch(this.view.report);
    this.#job = job;
    for (const tab of this.#tabs) tab.ariaPressed = String(tab.value === job);
    for (const element of this.view.root.querySelectorAll<HTMLElement>("[data-jobs]")) {
      element.hidden = !element.dataset.jobs!.includes(job);
    }
  }

  #setBusy(busy: boolean): void {
    for (const name of ["forecast-card", "export-card"])
      this.view.part(name).ariaBusy = String(busy);
  }

  readonly #redraw = coalesced(async () => {
    const [subject, job] = [this.#subject, this.#job];
    if (!subject) return;
    const { view } = this;
    const { source, reading, model } = subject;
    const picture = this.#pictures[reading.kind];
    const until = model && job === "forecast" ? this.#until.value : undefined;
    this.#setBusy(!subject.changing);
    if (job === "test" && isTrainedOn(model, source)) {
      view.part("finding").textContent =
        "Training up to five more models, each without the data that it forecasts…";
    }
    try {
      const request = await picture.complete({ source, model, job, options: { until }, plan: [] });
      const drawn = await picture.draw(request, reading);
      if (job !== this.#job) return;
      this.#drawn = { ...drawn, host: picture.host };
      this.#until.offer([...drawn.cuts, ""]);
      view.part("title").textContent = drawn.title;
      view.part("forecast-problem").textContent = drawn.problem;
      view.part("finding").textContent = drawn.finding ?? "";
      fillLegend(view.part("legend"), drawn.keys);
      // The reader's notes already stand under the columns.
      const notes = subject.changing
        ? []
        : drawn.notes.filter((note) => !reading.notes.includes(note));
      fillList(view.part("forecast-remarks"), [...remarksOn(request), ...notes.map(forPage)]);
      await this.onDrawn(request, drawn);
    } finally {
      this.#setBusy(false);
    }
  });

  /** Resolves once what is shown answers the controls as they now stand. */
  settled(): Promise<void> {
    return this.#redraw();
  }
}
