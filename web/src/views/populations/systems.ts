import { spaced } from "../../basics/ranges";

export const LAST_FRAME = 50;

export interface Population {
  /** The time of each place of the slider. */
  frames: number[];
  trained: number[];
  unseen: number[];
  /** The true drift, as the core would write it. */
  formula: string[];
  /** Members multiply faster at the second of these values of x1 than at the first, by `rate`. */
  growth?: { at: [number, number]; rate: number };
}

/** Frames that reach each [frame, time] in turn, on the systems' grid of 0.01. */
function through(start: number, ...stops: [number, number][]): number[] {
  const frames = [start];
  for (const [frame, time] of stops) {
    frames.push(...spaced([frames.at(-1)!, time], frame - frames.length + 2).slice(1));
  }
  return frames.map((time) => Math.round(100 * time) / 100);
}

// Where a system moves fast at first, the slider gives that stretch more room.
export const POPULATIONS: Record<string, Population> = {
  vanderpol: {
    frames: through(0, [LAST_FRAME, 0.5]),
    trained: [0, 0.03, 0.07, 0.2, 0.4],
    unseen: [0.1, 0.3, 0.5],
    formula: ["dx1/dt = 10*x1 + 10*x2 - 3.333*x1^3", "dx2/dt = 3 - 3*x1"],
  },
  mixture: {
    frames: through(0, [10, 0.1], [20, 0.3], [25, 0.45], [32, 0.6], [LAST_FRAME, 1]),
    trained: [0, 0.1, 0.3, 0.6],
    unseen: [0.2, 0.45, 1],
    formula: ["A pull to the nearer of two wells, at (12, 15) and (-15, -15)"],
  },
  linear: {
    frames: through(0, [10, 0.2], [20, 0.5], [38, 2], [LAST_FRAME, 5]),
    trained: [0, 0.2, 2],
    unseen: [0.1, 0.5, 5],
    formula: ["dx1/dt = 12 - 4*x1", "dx2/dt = 12 - x2"],
  },
  growing: {
    frames: through(1, [LAST_FRAME, 6]),
    trained: [1, 2, 3, 4],
    unseen: [2.5, 5, 6],
    formula: ["dx1/dt = 4*x1 - x1^3", "dx2/dt = -4*x2"],
    growth: { at: [-2, 2], rate: 0.5 },
  },
};
