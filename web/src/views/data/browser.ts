// The chart of one path or snapshot of the visitor's table, with its forecast.
import type { Remote } from "comlink";
import type { Reading } from "driftline";
import { fillLegend, type Key } from "../../charts/legend";
import { LineChart } from "../../charts/lines";
import { particleChart } from "../../charts/particles";
import { picture } from "../../charts/picture";
import type { Lab } from "../../lab/worker";
import { fillList, make, messageOf } from "../../ui/dom";
import { whole } from "../../ui/format";
import { coalesced } from "../../ui/pacing";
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

export class Browser {
  /** Called with times that would suit a forecast of what is shown. */
  onSuggestion: (times: string) => void = () => {};

  readonly #series: LineChart;
  readonly #showScene;
  #reading?: Reading;
  #model?: Uint8Array;
  #shown = { title: "", keys: [] as Key[] };

  constructor(
    private readonly view: View,
    private readonly lab: Remote<Lab>,
  ) {
    this.#series = new LineChart(view.part("series"));
    this.#showScene = particleChart(view.part("particles"));
    view.part("forecast-card").addEventListener("input", () => void this.#redraw());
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
      this.#input(name).max = String(reading.groups);
      if (!this.#input(name).checkValidity()) this.#input(name).value = "1";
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

  #input(name: string) {
    return this.view.part<HTMLInputElement>(name);
  }

  #say(name: string, text: string): void {
    this.view.part(`${name}-text`).textContent = this.#input(name).ariaValueText = text;
  }

  readonly #redraw = coalesced(async () => {
    const reading = this.#reading;
    if (!reading || !this.#input("path").checkValidity()) return;
    const percent = this.#input("ahead").valueAsNumber;
    this.#say("ahead", `${percent}% of horizon`);
    const remarks = this.view.part("forecast-remarks");
    try {
      const draw = reading.kind === "paths" ? this.#drawPath : this.#drawSnapshot;
      const { notes, suggestion, ...shown } = await draw(reading, percent / 100);
      this.#shown = shown;
      fillLegend(this.view.part("legend"), shown.keys);
      fillList(remarks, this.#model ? notes : ["Train or load a model to see its forecast."]);
      this.onSuggestion(suggestion);
    } catch (error) {
      if (reading === this.#reading) fillList(remarks, [`No forecast: ${messageOf(error)}`]);
    }
  });

  readonly #drawPath = async (reading: Reading, ahead: number) => {
    const coordinate = this.#input("across").value;
    const index = this.#input("path").valueAsNumber - 1;
    const known = this.#input("known").valueAsNumber / 100;
    const path = await this.lab.path({ index, coordinate, known, ahead }, this.#model);
    const { x, y, until, forecast, name } = path;
    const title = name ? `${coordinate} of ${reading.id} ${name}` : coordinate;
    const dateOffset = reading.dates ? reading.timeOffset : undefined;
    this.#series.draw(
      {
        xLabel: reading.time,
        yLabel: coordinate,
        description: `${coordinate} against time`,
        dateOffset,
      },
      [
        ...(forecast ? forecastTraces(forecast.times, forecast.curves) : []),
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
    const coordinates = [...new Set(["across", "up"].map((name) => this.#input(name).value))];
    const index = this.#input("snapshot").valueAsNumber;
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
