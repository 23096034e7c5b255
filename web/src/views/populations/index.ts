import { systems, type Model, type Options, type SnapshotScore } from "driftline";
import { brief } from "../../basics/format";
import { coalesced } from "../../basics/pacing";
import { extent, spaced, type Points } from "../../basics/ranges";
import { fillLegend, type Key } from "../../charts/legend";
import { particleChart, type Scene } from "../../charts/particles";
import { ScoreCard } from "../../charts/scores";
import { openLab } from "../../lab";
import { fillTable, make } from "../../ui/dom";
import { Playhead } from "../../ui/playhead";
import type { TrainingTask } from "../../ui/training-controls";
import { View } from "../../ui/view";
import { runDemo } from "../demo";
import { FORECAST, FORECAST_POINTS, OBSERVED_POINTS } from "../forecast-traces";
import { commonOptions, seeds } from "../settings";
import { describe } from "./equations";
import { LAST_FRAME, POPULATIONS, type Population } from "./systems";
import markup from "./view.html?raw";

const SHOWN_POINTS = 500;
const TEST_POINTS = 250;
const ARROWS = 15;
const DRIFT: Key = { label: "Learned drift", colour: "rival", mark: "arrow" };
const FLOOR: Key = { label: "Floor", colour: "ink", mark: "dashed" };

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

export function populationsView(): View {
  const view = new View(markup);
  // Scoring is slow enough to hold up the drawing, so each has a worker.
  const [drawingLab, scoringLab] = [openLab(), openLab()];
  const playhead = new Playhead(view, LAST_FRAME, 6000);
  const showScene = particleChart(view.part("particles"));
  const scores = new ScoreCard(view, { yLabel: "W1" }, [0.1, 1]);
  const population = () => POPULATIONS[view.text("system")];

  let truth: { axes: Scene["axes"]; frames: Points[] } | undefined;
  let learned: { model: Model; frames: Points[] } | undefined;
  let frame = 0;

  const draw = coalesced(async () => {
    if (!truth) return;
    const { frames, trained, unseen, growth } = population();
    const time = frames[frame];
    const role = trained.includes(time) ? "trained" : unseen.includes(time) ? "test" : "unseen";
    playhead.label(`${time.toFixed(2)}, ${role}`);
    const scene = {
      axes: truth.axes,
      observed: truth.frames[frame],
      forecast: learned?.frames[frame],
    };
    // Arrows are scaled to the typical speed, which would blow up the slight drift of a population at rest.
    const model = growth ? undefined : learned?.model;
    showScene({ ...scene, field: model && (await driftField(model, truth.axes, time)) });
  });

  const redraw = () => void draw().catch(view.report);

  playhead.onMove = () => {
    if (Math.round(playhead.position) === frame) return;
    frame = Math.round(playhead.position);
    redraw();
  };

  const loadTruth = coalesced(async () => {
    const [system, { frames: times }] = [view.text("system"), population()];
    const frames = await drawingLab.population(system, times, SHOWN_POINTS, seeds(view).shown);
    if (system !== view.text("system")) return;
    const range = (axis: number) =>
      extent(
        frames.map((points) => points[axis]),
        0.04,
      );
    truth = { frames, axes: ["x1", "x2"].map((label, axis) => ({ label, range: range(axis) })) };
    await Promise.all([draw(), describe(view)]);
  });

  const showTable = (scored: SnapshotScore[]) =>
    fillTable(
      view.part("table"),
      ["Time", "W1", "Floor", "If unmoved"],
      population().unseen.map((time, i) => [
        String(time),
        ...[scored[i]?.w1, scored[i]?.floor, scored[i]?.unmoved].map(brief),
      ]),
    );

  const task: TrainingTask = {
    async prepare() {
      if (!truth) await loadTruth(); // It may have failed to load.
      const system = view.text("system");
      const { sigma } = (await systems()).find(({ name }) => name === system)!;
      const options = {
        ...commonOptions(view),
        method: view.text("method"),
        drift: view.text("drift") || undefined,
        sigma: view.text("noise") === "given" ? sigma : undefined,
      } as Options;
      const simulation = { times: population().trained, seed: seeds(view).training };
      return { data: await drawingLab.simulated(system, simulation), methods: [options] };
    },
    async draw({ models: [model], signal }) {
      if (!truth) return;
      const { frames: times, growth } = population();
      const frames = await drawingLab.moved(
        await model.save(),
        truth.frames[0],
        times,
        Boolean(growth),
      );
      if (signal.aborted) return;
      learned = { model, frames };
      await Promise.all([draw(), describe(view, model, signal)]);
    },
    async score({ models: [model], step, signal }) {
      const [system, { frames, unseen }] = [view.text("system"), population()];
      const simulation = {
        times: [frames[0], ...unseen],
        count: TEST_POINTS,
        seed: seeds(view).test,
      };
      const { snapshots } = await scoringLab.test(await model.save(), system, simulation, {
        until: frames[0],
        truth: system,
      });
      if (signal.aborted) return;
      scores.add(step, [
        mean(snapshots.map(({ w1 }) => w1)),
        mean(snapshots.map(({ floor }) => floor)),
      ]);
      showTable(snapshots);
    },
    clear() {
      truth = learned = undefined;
      view.part("marks").replaceChildren(...marksOf(population()));
      const keys = [{ ...OBSERVED_POINTS, label: "True" }, FORECAST_POINTS];
      fillLegend(view.part("legend"), population().growth ? keys : [...keys, DRIFT]);
      scores.clear([FORECAST, FLOOR]);
      showTable([]);
      loadTruth().catch(view.report);
    },
  };

  scores.describe(`Mean W1 at the unseen times, on ${TEST_POINTS} points`);
  runDemo(view, task, { playhead, settings: [], redraw });
  return view;
}

/** The marks under the slider. */
function marksOf({ frames, trained, unseen }: Population): HTMLElement[] {
  const mark = (className: string) => (time: number) => {
    const element = make("i", { className, title: String(time) });
    element.style.left = `${(100 * frames.indexOf(time)) / LAST_FRAME}%`;
    return element;
  };
  return [...trained.map(mark("trained")), ...unseen.map(mark("unseen-time"))];
}

async function driftField(
  model: Model,
  axes: Scene["axes"],
  time: number,
): Promise<Scene["field"]> {
  const [across, up] = axes.map(({ range }) =>
    spaced(range, 2 * ARROWS + 1).filter((_, i) => i % 2),
  );
  const x1 = Float64Array.from(up.flatMap(() => across));
  const x2 = Float64Array.from(up.flatMap((y) => across.map(() => y)));
  const drift = await model.drift({ x1, x2, time: x1.map(() => time) });
  return { at: [x1, x2], drift: [drift.numbers("x1"), drift.numbers("x2")] };
}
