import { spaced } from "../../basics/ranges";

export const LAST_FRAME = 50;

export interface Timeline {
  /** The time of each place of the slider. */
  frames: number[];
  trained: number[];
  unseen: number[];
}

/** Frames that reach each [frame, time] in turn, on the systems' grid of 0.01. */
function through(...stops: [number, number][]): number[] {
  const frames = [0];
  for (const [frame, time] of stops) {
    frames.push(...spaced([frames.at(-1)!, time], frame - frames.length + 2).slice(1));
  }
  return frames.map((time) => Math.round(100 * time) / 100);
}

// Where a system moves fast at first, the slider gives that stretch more room.
export const TIMELINES: Record<string, Timeline> = {
  vanderpol: {
    frames: through([LAST_FRAME, 0.5]),
    trained: [0, 0.03, 0.07, 0.2, 0.4],
    unseen: [0.1, 0.3, 0.5],
  },
  mixture: {
    frames: through([10, 0.1], [20, 0.3], [25, 0.45], [32, 0.6], [LAST_FRAME, 1]),
    trained: [0, 0.1, 0.3, 0.6],
    unseen: [0.2, 0.45, 1],
  },
  linear: {
    frames: through([10, 0.2], [20, 0.5], [38, 2], [LAST_FRAME, 5]),
    trained: [0, 0.2, 2],
    unseen: [0.1, 0.5, 5],
  },
};
