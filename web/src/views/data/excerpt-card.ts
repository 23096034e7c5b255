// The chart of one path or snapshot of the visitor's table, with its forecast.
import type { Reading } from "driftline";
import { whole } from "../../basics/format";
import { coalesced } from "../../basics/pacing";
import { forPage } from "../../basics/spelling";
import { fillLegend, type Key } from "../../charts/legend";
import { LineChart } from "../../charts/lines";
import { particleChart } from "../../charts/particles";
import { picture } from "../../charts/picture";
import type { Lab } from "../../lab";
import { fillList, make } from "../../ui/dom";
import type { View } from "../../ui/view";
import {
  BAND,
  FORECAST,
  FORECAST_POINTS,
  forecastTraces,
  KNOWN,
  LATER,
  observationTraces,
  OBSERVED_POINTS,
} from "../forecast-traces";

const MOST_CHOICES = 1000;

export class ExcerptCard {
  readonly #series: LineChart;
  readonly #showScene;
  #reading?: Reading;
  #model?: Uint8Array;
  #shown = { title: "", keys: [] as Key[] };

  constructor(
    private readonly view: View,
    private readonly lab: Lab,
    /** Called with times that would suit a forecast of what is shown. */
    private readonly onSuggestion: (times: string) => void,
  ) {
    this.#series = new LineChart(view.part("series"));
    this.#showScene = particleChart(view.part("particles"));
    view
      .part("forecast-card")
      .addEventListener("input", () => void this.#redraw().catch(view.report));
    view
      .input("path")
      .addEventListener("change", () => (view.input("path").valueAsNumber = this.#pathNumber));
  }

  /** Sets the controls for the table that the lab now holds. */
  open(reading?: Reading): void {
    this.#reading = reading;
    if (!reading) return;
    for (const [place, name] of ["across", "up"].entries()) {
      const select = this.view.part<HTMLSelectElement>(name);
      const names = reading.coordinates.slice(0, MOST_CHOICES);
      const chosen = names.includes(select.value) ? select.value : (names[place] ?? names[0]);
      select.replaceChildren(...names.map((value) => make("option", { value }, value)));
      select.value = chosen;
    }
    this.view.part("path-field").hidden = reading.kind !== "paths" || reading.groups < 2;
    for (const name of ["path", "snapshot"]) {
      this.view.input(name).max = String(reading.groups);
      if (!this.view.input(name).checkValidity()) this.view.input(name).value = "1";
    }
  }

  show(model?: Uint8Array): Promise<void> {
    this.#model = model;
    return this.#redraw();
  }

  picture(): Promise<Blob> {
    const host = this.view.part(this.#reading?.kind === "paths" ? "series" : "particles");
    return picture(host, this.#shown.title, this.#shown.keys);
  }

  /** The nearest path to whatever has been typed. */
  get #pathNumber(): number {
    const { valueAsNumber, max } = this.view.input("path");
    return Math.min(Math.max(Math.round(valueAsNumber) || 1, 1), Number(max));
  }

  #say(name: string, text: string): void {
    this.view.part(`${name}-text`).textContent = this.view.input(name).ariaValueText = text;
  }

  readonly #redraw = coalesced(async () => {
    const reading = this.#reading;
    if (!reading) return;
    const percent = this.view.input("ahead").valueAsNumber;
    this.#say("ahead", `${percent}% of horizon`);
    try {
      const draw = reading.kind === "paths" ? this.#drawPath : this.#drawSnapshot;
      const { notes, suggestion, ...shown } = await draw(reading, percent / 100);
      this.#shown = shown;
      fillLegend(this.view.part("legend"), shown.keys);
      fillList(this.view.part("forecast-remarks"), notes.map(forPage));
      this.onSuggestion(suggestion);
    } catch (error) {
      if (reading === this.#reading) throw error; // else the lab holds another table by now
    }
  });

  readonly #drawPath = async (reading: Reading, ahead: number) => {
    const coordinate = this.view.input("across").value;
    const index = this.#pathNumber - 1;
    const known = this.view.input("known").valueAsNumber / 100;
    const path = await this.lab.path({ index, coordinate, known, ahead }, this.#model);
    const { x, y, until, forecast, name } = path;
    const title = name ? `${coordinate} of ${reading.id} ${name}` : coordinate;

    this.#series.draw(
      {
        xLabel: reading.time,
        yLabel: coordinate,
        description: `${coordinate} against time`,
        times: reading,
      },
      [
        ...(forecast ? forecastTraces(path.times, forecast) : []),
        ...observationTraces(x, y, until),
      ],
      { x: path.range },
    );
    this.#series.mark(until);
    this.#say("known", path.untilText);
    this.view.part("path-name").textContent = `${name} (of ${whole(reading.groups)})`;
    const keys = [KNOWN, LATER, ...(forecast ? [FORECAST, BAND] : [])];
    return { title, keys, notes: path.notes, suggestion: path.suggestion };
  };

  readonly #drawSnapshot = async (reading: Reading, ahead: number) => {
    const coordinates = [...new Set(["across", "up"].map((name) => this.view.input(name).value))];
    const index = this.view.input("snapshot").valueAsNumber;
    const snapshot = await this.lab.snapshot({ index, coordinates, ahead }, this.#model);
    const { observed, forecast, ranges, timeText } = snapshot;
    const axes = coordinates.map((label, axis) => ({ label, range: ranges[axis] }));
    this.#showScene({ axes, observed, forecast });
    this.#say("snapshot", observed ? timeText : `${timeText}, ahead`);
    const moved = { ...FORECAST_POINTS, label: "Forecast from the snapshot before" };
    const keys = [...(observed ? [OBSERVED_POINTS] : []), ...(forecast ? [moved] : [])];
    const title = `${reading.time} ${timeText}`;
    return { title, keys, notes: snapshot.notes, suggestion: snapshot.suggestion };
  };
}
