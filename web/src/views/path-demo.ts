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

const TRAINING_PATHS = 20_000;

const COMPARISON_STEPS = { quick: 1500, standard: 6000, thorough: 24_000 };

export interface Problem {
  system: string;
  /** The chance that a time is observed, where it is not the system's own. */
  observe?: number;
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
  /** Has a model for each method, or none before training. */
  draw(methods: Method[], models: Model[]): Promise<void>;
}

/** Driftline's default, or two of the paper's variants. */
function methodsOf(view: View, small: Options): Method[] {
  const common = commonOptions(view);
  if (view.text("method") !== "compare") {
    return [{ ...FORECAST, options: common }];
  }
  const [feedback, skipping] = ["feedback", "skipping"].map((name) => view.text(name) === "true");
  const variant = `N${feedback ? "-OF" : ""}${skipping ? "-IIS" : ""}` as Variant;
  const steps = common.steps ?? COMPARISON_STEPS[common.effort!];
  const options: Options = {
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
  const lab = openLab(view.report);
  const methods = () => methodsOf(view, demo.small);
  let latest: Model[] = [];
  const draw = coalesced(() => demo.draw(methods(), latest));
  const redraw = () => void draw().catch(view.report);

  const describe = (count: number) => {
    const { until } = demo.problem().tests;
    const history = until > 0 ? `From what is seen by ${until}` : "From the start alone";
    demo.scores.describe(count > 1 ? `${history}, on ${whole(count)} new paths` : history);
  };
  const task: TrainingTask = {
    async prepare() {
      const { system, observe } = demo.problem();
      const simulation = { count: TRAINING_PATHS, observe, seed: seeds(view).training };
      const data = await lab.simulated(system, simulation);
      return { data, methods: methods().map(({ options }) => options) };
    },
    draw({ models }) {
      latest = models;
      return draw();
    },
    async score({ models, step, state, signal }) {
      const { system, tests } = demo.problem();
      const count = state === "finishing" ? tests.final : tests.live;
      const simulation = { count, seed: seeds(view).test };
      const errors = [];
      for (const model of models) {
        const { paths } = await lab.test(await model.save(), system, simulation, tests.until);
        errors.push(paths!.overall.mse);
      }
      if (signal.aborted) return;
      demo.scores.add(step, errors);
      describe(count);
    },
    clear() {
      latest = [];
      demo.label(methods());
      demo.scores.clear(methods());
      describe(demo.problem().tests.live);
      redraw();
    },
  };
  runDemo(view, task, { ...demo, redraw });
  return redraw;
}
