import { simulate, truth, type Model, type Table } from "driftline";
import { extent } from "../../basics/ranges";
import { fillLegend, type Key } from "../../charts/legend";
import { LineChart, type Trace } from "../../charts/lines";
import { ScoreCard } from "../../charts/scores";
import { onDrag } from "../../charts/surface";
import { make } from "../../ui/dom";
import { Playhead } from "../../ui/playhead";
import { View } from "../../ui/view";
import { BAND, forecastTraces, KNOWN, LATER, observationTraces } from "../forecast-traces";
import { runPathDemo, type Method } from "../path-demo";
import { seeds } from "../settings";
import { SYSTEMS } from "./systems";
import markup from "./view.html?raw";

const STEPS = 100;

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
      playhead.seek(Math.round(STEPS * Math.max(0, chart.timeAt(event))));
    onDrag(chart.host, move, () => playhead.hold());
    return chart;
  });
  let step = -1;

  async function draw(methods: Method[], models: Model[]) {
    const { system, observe, span } = problem();
    // Counting in millions keeps these seeds apart from those of training.
    const path = { count: 1, seed: seeds(view).shown + 3e6 * view.number("path")! };
    const whole = await simulate(system, { ...path, observe: 1 });
    const seen = await simulate(system, { ...path, observe });
    const request = { times: whole.numbers("time"), until: Math.max(step, 0) / STEPS };
    const exact = await truth(system, seen, request);

    const forecasts = await Promise.all(models.map((model) => model.forecast(seen, request)));

    const names = whole.names.slice(2);
    charts.forEach((chart, index) => (chart.host.hidden = index >= names.length));
    names.forEach((name, index) => {
      const line = (key: Key, table: Table): Trace => ({
        ...key,
        x: request.times,
        y: table.numbers(name),
      });
      const predicted =
        methods.length === 1 && forecasts.length === 1
          ? forecastTraces(
              request.times,
              ["", "_lower", "_upper"].map((end) => forecasts[0].numbers(name + end)),
            )
          : forecasts.map((table, i) => line(methods[i], table));
      const observed = observationTraces(seen.numbers("time"), seen.numbers(name), request.until);
      const frame = {
        xLabel: "Time",
        yLabel: name,
        description: `A path of ${name}, its exact conditional mean and the forecast`,
      };
      const y = extent([whole.numbers(name), span], 0.05); // fixed while "known until" moves
      charts[index].draw(
        frame,
        [line(REALISED, whole), ...predicted, line(EXACT, exact), ...observed],
        { y },
      );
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
    label(methods) {
      view.part("equation").innerHTML = problem().equation;
      view.part("story").textContent = problem().story;
      const band = methods.length === 1 ? [BAND] : [];
      fillLegend(view.part("legend"), [REALISED, KNOWN, LATER, EXACT, ...methods, ...band]);
    },
  });
  playhead.onMove = () => {
    if (Math.round(playhead.position) === step) return;
    step = Math.round(playhead.position);
    playhead.label((step / STEPS).toFixed(2));
    redraw();
  };
  return view;
}
