import { simulate, truth, type Model, type Table } from "driftline";
import { extent, type Range } from "../../basics/ranges";
import { fillLegend, type Key } from "../../charts/legend";
import { LineChart, type Trace } from "../../charts/lines";
import { ScoreCard } from "../../charts/scores";
import { onDrag } from "../../charts/surface";
import { make } from "../../ui/dom";
import { Playhead } from "../../ui/playhead";
import { View } from "../../ui/view";
import { formulaLines, showEquations } from "../formulas";
import {
  BAND,
  forecastTraces,
  FUTURES,
  futureTraces,
  KNOWN,
  LATER,
  observationTraces,
} from "../forecast-traces";
import { runPathDemo, type Method } from "../path-demo";
import { seeds } from "../settings";
import { SYSTEMS } from "./systems";
import markup from "./view.html?raw";

const STEPS = 100;
const DRAWS = 12;
const NO_EQUATION = ["None: its future depends on its whole past."];

const REALISED: Key = { label: "Realised path", colour: "muted", mark: "thin" };
const EXACT: Key = { label: "Exact mean", colour: "ink", mark: "dashed" };

export function pathsView(): View {
  const view = new View(markup);
  const problem = () => SYSTEMS[view.text("system")];
  const playhead = new Playhead(view, STEPS, 9000);
  const charts = [0, 1].map(() => {
    const chart = new LineChart(
      view.part("charts").appendChild(make("div", { className: "chart" })),
    );
    const move = (event: PointerEvent) =>
      playhead.seek(Math.round((STEPS * Math.max(0, chart.timeAt(event))) / duration));
    onDrag(chart.host, move, () => playhead.hold());
    return chart;
  });
  let step = -1;
  let duration = 1;
  /** An axis only grows while "known until" moves, so that it stays still and clips nothing. */
  let axes = { path: "", models: [] as Model[], ranges: [] as Range[] };

  async function draw(methods: Method[], models: Model[], finished: boolean) {
    const { system, observe, span, inexact, formula = NO_EQUATION } = problem();
    // Counting in millions keeps these seeds apart from those of training.
    const path = { count: 1, seed: seeds(view).shown + 3e6 * view.number("path")! };
    const whole = await simulate(system, { ...path, observe: 1 });
    const seen = await simulate(system, { ...path, observe });
    const times = whole.numbers("time");
    const place = Math.max(step, 0);
    const request = { times, until: times[place] };
    const exact = inexact ? undefined : await truth(system, seen, request);
    const forecasts = await Promise.all(models.map((model) => model.forecast(seen, request)));
    const [alone] = methods.length === 1 ? models : [];
    const later = times.subarray(place);
    const futures =
      alone && finished
        ? await alone.sample(seen, { ...request, times: later, draws: DRAWS })
        : undefined;

    duration = times[STEPS];
    playhead.label(request.until.toFixed(2));
    if (view.text("method") === "equation")
      showEquations(view, formula, alone && formulaLines(await alone.info()));
    const [band, sampled] = [methods.length === 1 ? [BAND] : [], futures ? [FUTURES] : []];
    fillLegend(view.part("legend"), [
      REALISED,
      KNOWN,
      LATER,
      ...(exact ? [EXACT] : []),
      ...methods,
      ...band,
      ...sampled,
    ]);
    if (axes.path !== system + path.seed || axes.models !== models)
      axes = { path: system + path.seed, models, ranges: [] };

    const names = whole.names.slice(2);
    charts.forEach((chart, index) => (chart.host.hidden = index >= names.length));
    names.forEach((name, index) => {
      const line = (key: Key, table: Table): Trace => ({
        ...key,
        x: times,
        y: table.numbers(name),
      });
      const columns = alone
        ? ["", "_lower", "_upper"].map((end) => forecasts[0].numbers(name + end))
        : [];
      const draws = Array.from({ length: futures ? DRAWS : 0 }, (_, draw) =>
        futures!.numbers(name).subarray(draw * later.length, (draw + 1) * later.length),
      );
      const traces = [
        line(REALISED, whole),
        ...futureTraces(later, draws),
        ...(alone
          ? forecastTraces(times, columns)
          : forecasts.map((table, i) => line(methods[i], table))),
        ...(exact ? [line(EXACT, exact)] : []),
        ...observationTraces(seen.numbers("time"), seen.numbers(name), request.until),
      ];
      axes.ranges[index] = extent([
        whole.numbers(name),
        axes.ranges[index] ?? span,
        ...columns,
        ...draws,
      ]);
      const frame = {
        xLabel: "Time",
        yLabel: name,
        description: `A path of ${name} and its forecast`,
      };
      charts[index].draw(frame, traces, { y: extent([axes.ranges[index]], 0.05) });
      charts[index].mark(request.until);
    });
  }

  const redraw = runPathDemo(view, {
    playhead,
    settings: ["path"],
    scores: new ScoreCard(view, { yLabel: "Mean squared error" }, [1e-3, 1]),
    small: { latent: 16, width: 32, batch: 64, learningRate: 3e-3, holdout: 0.05 },
    problem,
    draw,
    label() {
      view.part("equation").innerHTML = problem().equation;
      view.part("story").textContent = problem().story;
    },
  });
  playhead.onMove = () => {
    if (Math.round(playhead.position) === step) return;
    step = Math.round(playhead.position);
    redraw();
  };
  return view;
}
