import { simulate, type Model, type Table } from "driftline";
import { extent } from "../../basics/ranges";
import { fillLegend, type Key } from "../../charts/legend";
import { LineChart, type Trace } from "../../charts/lines";
import { ScoreCard } from "../../charts/scores";
import { find, make } from "../../ui/dom";
import { Playhead } from "../../ui/playhead";
import { View } from "../../ui/view";
import { runPathDemo, type Method } from "../path-demo";
import { seeds } from "../settings";
import { pendulumStage, type Swing } from "./stage";
import markup from "./view.html?raw";

const STEPS = 100;
const STEP = 0.025;
/** An axis reaches this far from the start, so that rounding in a balanced pendulum looks flat. */
const LEAST_REACH = 0.1;
const COORDINATES = {
  angle1: "Inner angle (rad)",
  angle2: "Outer angle (rad)",
  momentum1: "Inner momentum",
  momentum2: "Outer momentum",
};
const PAPER = [
  { value: 2.492, label: "Paper, standard: 2.492" },
  { value: 0.468, label: "Paper, both ideas: 0.468" },
  { value: 0.181, label: "Paper, 5× the data: 0.181" },
];
const TRUTH: Key = { label: "True", colour: "ink", mark: "dashed" };
const SEEN: Key = { label: "Observations", colour: "ink", mark: "rings" };

export function pendulumView(): View {
  const view = new View(markup);
  const playhead = new Playhead(view, STEPS, 5000);
  const angle = find<HTMLInputElement>(view.root, "#angle");
  const showStage = pendulumStage(view.part("stage"), {
    move(degrees) {
      angle.value = String(degrees);
      angle.dispatchEvent(new Event("input"));
    },
    end: () => view.commit(),
  });
  const charts = Object.entries(COORDINATES).map(([name, label]) => {
    const host = view.part("charts").appendChild(make("div", { className: "chart" }));
    return { name, label, chart: new LineChart(host) };
  });
  let swings: Swing[] = [];

  playhead.onMove = () => {
    const time = playhead.position * STEP;
    showStage(swings, playhead.position);
    playhead.label(`${time.toFixed(2)} s`);
    for (const { chart } of charts) chart.mark(time);
  };

  async function draw(methods: Method[], models: Model[]) {
    view.part("angle").textContent = angle.ariaValueText = `${view.number("angle")!.toFixed(1)}°`;
    const radians = (view.number("angle")! * Math.PI) / 180;
    const swing = { count: 1, start: [radians, radians, 0, 0], seed: seeds(view).shown };
    const whole = await simulate("pendulum", { ...swing, observe: 1 });
    const seen = await simulate("pendulum", swing);
    const times = whole.numbers("time");
    const forecasts = await Promise.all(
      models.map((model) => model.forecast(seen, { times, until: 0 })),
    );
    const paths: [Key, Table][] = [
      [TRUTH, whole],
      ...forecasts.map((table, i): [Key, Table] => [methods[i], table]),
    ];

    swings = paths.map(([{ colour }, table]) => ({
      colour,
      angles: [table.numbers("angle1"), table.numbers("angle2")],
    }));
    for (const { name, label, chart } of charts) {
      const trace = ([key, table]: [Key, Table]): Trace => ({
        ...key,
        x: table.numbers("time"),
        y: table.numbers(name),
      });
      const frame = {
        xLabel: "Time (s)",
        yLabel: label,
        description: `${label} against time, true and forecast`,
      };
      const traces = [...paths.toReversed().map(trace), trace([SEEN, seen])];
      const exact = whole.numbers(name);
      chart.draw(frame, traces, {
        y: extent([exact, [exact[0] - LEAST_REACH, exact[0] + LEAST_REACH]], 0.15),
      });
    }
    playhead.onMove();
  }

  runPathDemo(view, {
    playhead,
    settings: ["angle"],
    scores: new ScoreCard(view, { yLabel: "Mean squared error", levels: PAPER }, [0.02, 10]),
    small: { latent: 32, width: 64, batch: 32, learningRate: 5e-3, holdout: 0.02 },
    problem: () => ({ system: "pendulum", tests: { live: 1000, final: 4000, until: 0 } }),
    draw,
    label(methods) {
      fillLegend(view.part("stage-legend"), [{ ...TRUTH, mark: "rings" }, ...methods]);
      fillLegend(view.part("legend"), [TRUTH, ...methods, SEEN]);
    },
  });
  return view;
}
