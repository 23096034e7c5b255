import type { Effort, Options } from "driftline";
import type { View } from "../ui/view";

/** Seeds that keep the training, the test and the drawn paths apart. */
export function seeds(view: View) {
  const seed = view.number("seed")!;
  return { training: 3 * seed, test: 3 * seed + 1, shown: 3 * seed + 2 };
}

/** The settings that every view offers. */
export function commonOptions(view: View): Options {
  return {
    seed: view.number("seed"),
    effort: view.text("effort") as Effort,
    steps: view.number("steps"),
  };
}
