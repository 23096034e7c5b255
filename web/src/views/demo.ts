// The three views of simulated systems share this code.
import type { Playhead } from "../ui/playhead";
import { TrainingControls, type TrainingTask } from "../ui/training-controls";
import type { View } from "../ui/view";

export interface Picture {
  playhead: Playhead;
  /** The settings that change only what is drawn. Any other starts the training afresh. */
  settings: string[];
  redraw(): void;
}

export function runDemo(view: View, task: TrainingTask, picture: Picture): void {
  const controls = new TrainingControls(view, task);
  view.onLeave = () => void controls.pause();
  // A link in the notes sets up another experiment, whose controls are at the top of the page.
  for (const link of view.root.querySelectorAll<HTMLAnchorElement>("a[href^='#']")) {
    link.addEventListener("click", (event) => {
      if (controls.state !== "idle" && !confirm("This will discard the training above. Go on?")) {
        return event.preventDefault();
      }
      controls.reset();
      scrollTo(0, 0);
      view.part("train").focus();
    });
  }
  view.onSettings = (changed) => {
    if (changed.every((name) => name === "at" || picture.settings.includes(name))) picture.redraw();
    else controls.reset();
    if (changed.includes("at")) picture.playhead.restore();
  };
}
