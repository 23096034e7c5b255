// What the three views of simulated systems share.
import type { Playhead } from "../ui/playhead";
import { Transport, type Course } from "../ui/transport";
import type { View } from "../ui/view";

export interface Picture {
  playhead: Playhead;
  /** The settings that change only what is drawn. Any other starts the training afresh. */
  settings: string[];
  redraw(): void;
}

export function runDemo(view: View, course: Course, picture: Picture): void {
  const transport = new Transport(view, course);
  view.onLeave = () => void transport.pause();
  view.onSettings = (changed) => {
    if (changed.every((name) => name === "at" || picture.settings.includes(name))) picture.redraw();
    else transport.reset();
    if (changed.includes("at")) picture.playhead.restore();
  };
}
