// The two views of simulated paths share these methods, their data and their test scores.
import type { Model, Options, Variant } from "driftline";
import { whole } from "../basics/format";
import { coalesced } from "../basics/pacing";
import type { Key } from "../charts/legend";
import type { ScoreCard } from "../charts/scores";
import { openLab } from "../lab";
import type { TrainingTask } from "../ui/training-controls";
import type { View } from "../ui/view";
import { runDemo, type Picture } from "./demo";
import { FORECAST } from "./forecast-traces";
import { commonOptions, seeds } from "./settings";

/** An equation has a handful of numbers to learn, and needs far fewer paths than a network. */
const TRAINING_PATHS = { network: 20_000, equation: 500 };

const COMPARISON_STEPS = { quick: 1500, standard: 6000, thorough: 24_000 };

export interface Problem {
  system: string;
  /** The chance that a time is observed, where it is not the system's own. */
  observe?: number;
  /** The system has no exact mean, so forecasts are scored against its measurements. */
  inexact?: boolean;
  /** How many fresh paths are scored while training and at its end, and from what history. */
  tests: { live: number; final: number; until: number };
}

export interface Method extends Key {
  options: Options;
}

interface PathDemo extends Omit<Picture, "redraw"> {
  scores: ScoreCard;
  /** The size of the paper's variants that suits a tab. */
  small: Options;
  problem(): Problem;
  /** Writes the legends, and whatever else stays the same through a training. */
  label(methods: Method[]): void;
  /** Has a model for each method, or none before training. Only a finished one can be sampled. */
  draw(methods: Method[], models: Model[], finished: boolean): Promise<void>;
}

/** Driftline's jump ODE, its equation, or two of the paper's variants. */
function methodsOf(view: View, small: Options): Method[] {
  const common = commonOptions(view);
  if (view.text("method") !== "compare") {
    const model = view.text("method") === "equation" ? "sde" : "jump-ode";
    return [{ ...FORECAST, options: { ...common, model } }];
  }
  const [feedback, skipping] = ["feedback", "skipping"].map((name) => view.text(name) === "true");
  const variant = `N${feedback ? "-OF" : ""}${skipping ? "-IIS" : ""}` as Variant;
  const steps = common.steps ?? COMPARISON_STEPS[common.effort!];
  const options: Options = {
    model: "jump-ode",
    optimiser: "soap",
    dropout: 0,
    weightDecay: 0,
    ...small,
    ...common,
    steps,
  };
  return [
    {
      label: `Your variant (${variant})`,
      colour: "forecast",
      mark: "line",
      options: { ...options, variant },
    },
    { label: "Standard (N)", colour: "rival", mark: "slim", options: { ...options, variant: "N" } },
  ];
}

/** Returns the function that draws again. */
export function runPathDemo(view: View, demo: PathDemo): () => void {
  const lab = openLab();
  const methods = () => methodsOf(view, demo.small);
  let latest = { models: [] as Model[], finished: false };
  const draw = coalesced(() => demo.draw(methods(), latest.models, latest.finished));
  const redraw = () => void draw().catch(view.report);

  const describe = (count: number) => {
    const { tests, inexact } = demo.problem();
    const known = tests.until > 0 ? `from what is seen by ${tests.until}` : "from the start alone";
    const history = `Against ${inexact ? "measurements" : "the exact answer"}, ${known}`;
    demo.scores.describe(count > 1 ? `${history}, on ${whole(count)} new paths` : history);
  };
  const task: TrainingTask = {
    async prepare() {
      const { system, observe } = demo.problem();
      const count = TRAINING_PATHS[view.text("method") === "equation" ? "equation" : "network"];
      const simulation = { count, observe, seed: seeds(view).training };
      const data = await lab.simulated(system, simulation);
      return { data, methods: methods().map(({ options }) => options) };
    },
    draw({ models, state }) {
      latest = { models, finished: state === "finishing" };
      return draw();
    },
    async score({ models, step, state, signal }) {
      const { system, tests, inexact } = demo.problem();
      const count = state === "finishing" ? tests.final : tests.live;
      const simulation = { count, seed: seeds(view).test };
      const errors = [];
      for (const model of models) {
        const scoring = { until: tests.until, truth: inexact ? undefined : system };
        const { paths } = await lab.test(await model.save(), system, simulation, scoring);
        errors.push(paths!.overall.mse);
      }
      if (signal.aborted) return;
      demo.scores.add(step, errors);
      if (errors.length === 2) demo.scores.compare();
      describe(count);
    },
    clear() {
      latest = { models: [], finished: false };
      demo.label(methods());
      demo.scores.clear(methods());
      describe(demo.problem().tests.live);
      redraw();
    },
  };
  runDemo(view, task, { ...demo, redraw });
  return redraw;
}
