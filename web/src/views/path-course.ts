// What the two views of simulated paths share: the methods, their data and their test scores.
import type { Model, Options, SimulateOptions, Variant } from "driftline";
import type { Key } from "../charts/legend";
import type { ScoreCard } from "../charts/scores";
import { openLab } from "../lab";
import { whole } from "../ui/format";
import type { Course } from "../ui/transport";
import type { View } from "../ui/view";
import { FORECAST } from "./forecast-traces";
import { commonOptions, seeds } from "./settings";

const TRAINING_PATHS = 20_000;

const COMPARISON_STEPS = { quick: 1500, standard: 6000, thorough: 24_000 };

interface Setup {
  system: string;
  observe?: number;
  methods: Method[];
  /** How many fresh paths are scored while training and at its end, and from what history. */
  tests: { live: number; final: number; until: number };
}

export interface Method extends Key {
  options: Options;
}

/** Driftline's default, or two of the paper's variants in a size, `small`, that suits a tab. */
export function pathMethods(view: View, small: Options): Method[] {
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

export function pathCourse(
  view: View,
  scores: ScoreCard,
  setup: () => Setup,
  show: (models: Model[]) => Promise<void>,
): Course {
  const lab = openLab(view.report);
  const describe = (count: number) => {
    const { until } = setup().tests;
    const paths = count > 1 ? `, on ${whole(count)} new paths` : "";
    view.part("tested").textContent =
      `${until > 0 ? `From what is seen by ${until}` : "From the start alone"}${paths}`;
  };
  return {
    async prepare() {
      const { system, observe, methods } = setup();
      const simulation = { count: TRAINING_PATHS, observe, seed: seeds(view).training };
      const data = await lab.simulated(system, simulation);
      return { data, methods: methods.map(({ options }) => options) };
    },
    draw: ({ models }) => show(models),
    async score({ models, step, state, signal }) {
      const { system, tests } = setup();
      const count = state === "finishing" ? tests.final : tests.live;
      const simulation: SimulateOptions = { count, seed: seeds(view).test };
      const errors = [];
      for (const model of models) {
        const { paths } = await lab.test(await model.save(), system, simulation, tests.until);
        errors.push(paths!.overall.mse);
      }
      if (signal.aborted) return;
      scores.add(step, errors);
      describe(count);
    },
    clear() {
      scores.clear(setup().methods);
      describe(setup().tests.live);
      show([]).catch(view.report);
    },
  };
}
