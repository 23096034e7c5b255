// The chart of a population, and the controls that only snapshots have.
import type { Reading } from "driftline";
import { percent, precise, whole } from "../../basics/format";
import type { Key } from "../../charts/legend";
import { particleChart } from "../../charts/particles";
import type { Lab } from "../../lab";
import type { Request } from "../../lab/request";
import { fillSelect } from "../../ui/dom";
import type { Colour } from "../../ui/theme";
import { TimeField } from "../../ui/time-field";
import type { View } from "../../ui/view";
import { FORECAST_POINTS, OBSERVED_POINTS } from "../forecast-traces";
import type { Drawn, Picture } from "./picture";

type Excerpt = Awaited<ReturnType<Lab["snapshotExcerpt"]>>;

const MOST_ROWS = 100;

function numbersOf({ fates, head }: Excerpt): Drawn["numbers"] {
  if (fates) {
    const rows = fates.rows.map(({ name, count, chances }) => [
      name,
      whole(count),
      ...chances.map(percent),
    ]);
    return { head: ["Mean chance for", "Members", ...fates.fates], rows: rows.slice(0, MOST_ROWS) };
  }
  const text = (cell: string | number | null) =>
    typeof cell === "number" ? precise(cell) : (cell ?? "");
  return (
    head && {
      head: [...head.names],
      rows: head.rows.map((row) => head.names.map((name) => text(row[name]))),
    }
  );
}

export class SnapshotPicture implements Picture {
  readonly host: HTMLElement;
  readonly #showScene;
  readonly #moment: TimeField;

  constructor(
    private readonly view: View,
    private readonly lab: Lab,
    redraw: () => void,
  ) {
    this.#showScene = particleChart((this.host = view.part("particles")));
    this.#moment = new TimeField(view.part("moment"), redraw);
    for (const name of ["up", "colour"]) view.part(name).addEventListener("change", redraw);
  }

  clear(): void {
    this.#moment.clear();
    this.view.part("colour").replaceChildren();
  }

  async complete(request: Request): Promise<Request> {
    const { stops, usual, colourings, labels } = await this.lab.snapshotStops(request);
    const ofFates = request.job === "fates";
    const colour = this.view.part<HTMLSelectElement>("colour");
    this.view.part("fates").hidden = labels.length === 0;
    const choices = ofFates ? labels : ["", ...colourings];
    fillSelect(colour, choices, (ofFates ? labels[0] : colourings[0]) ?? "", "Nothing");
    colour.parentElement!.hidden = colourings.length === 0;
    const time = ofFates ? usual.last : usual.next;
    this.#moment.offer(stops, time);
    const options = {
      ...request.options,
      times: this.#moment.value ?? time,
      label: ofFates ? colour.value : undefined,
    };
    return { ...request, options };
  }

  async draw(request: Request, reading: Reading): Promise<Drawn> {
    const { view } = this;
    const coordinates = [...new Set(["across", "up"].map((name) => view.input(name).value))];
    const colourBy = view.input("colour").value;
    const excerpt = await this.lab.snapshotExcerpt(request, { coordinates, colourBy });
    const { observed, forecast, levels, ranges, observedAt, fates } = excerpt;
    const colourOf = (level: string): Colour =>
      levels.includes(level) ? `level${levels.indexOf(level)}` : "muted";
    this.#showScene({
      axes: coordinates.map((label, axis) => ({ label, range: ranges[axis] })),
      observed: observed?.points,
      forecast: forecast?.points,
      colours: {
        observed: observed?.levels?.map(colourOf),
        forecast: forecast?.levels?.map(colourOf),
      },
    });

    const { times } = request.options;
    const moved = fates ? "Members, by their likeliest fate" : `Forecast for ${times}`;
    const keys: Key[] = [
      ...(observed ? [{ ...OBSERVED_POINTS, label: `Observed at ${observedAt}` }] : []),
      ...(forecast
        ? [{ ...FORECAST_POINTS, label: moved, ...(forecast.levels && { colour: "ink" as const }) }]
        : []),
      ...levels.map((label) => ({ label, colour: colourOf(label), mark: "area" as const })),
    ];
    return {
      title: `${fates ? `Fates by ${colourBy}` : "The population"} at ${reading.time} ${times}`,
      keys,
      problem: excerpt.problem,
      notes: excerpt.notes,
      numbers: numbersOf(excerpt),
      cuts: excerpt.cuts,
    };
  }
}
