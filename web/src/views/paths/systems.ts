import type { Range } from "../../basics/ranges";
import type { Problem } from "../path-demo";

interface PathSystem extends Problem {
  /** Values that the chart always has room for. */
  span: Range;
  /** Markup. */
  equation: string;
  /** The equation as the core would write it, for a system that is one. */
  formula?: string[];
  story: string;
}

const [X, t, W] = ["<i>X</i>", "<i>t</i>", "<i>W</i>"];
const growth = `d${X} = 2${X} d${t} + 0.3${X} d${W}`;

/** Every path has the same start, and so the same forecast from it. */
const FROM_START = { live: 1, final: 1, until: 0 };
/** From the start, the mean of a Brownian system is 0, which is no test. */
const FROM_HALFWAY = { live: 300, final: 1000, until: 0.5 };

export const SYSTEMS: Record<string, PathSystem> = {
  gbm: {
    system: "gbm",
    span: [0.5, 10],
    tests: FROM_START,
    equation: growth,
    formula: ["dx/dt = 2*x", "noise of x = 0.3*x"],
    story:
      "Geometric Brownian motion, the Black–Scholes model of a share price. About one time in ten is observed.",
  },
  "gbm-frequent": {
    system: "gbm",
    span: [0.5, 10],
    tests: FROM_START,
    observe: 0.4,
    equation: growth,
    formula: ["dx/dt = 2*x", "noise of x = 0.3*x"],
    story:
      "Geometric Brownian motion with four times in ten observed, so that long gaps almost never occur in training.",
  },
  "gbm-seasonal": {
    system: "gbm-seasonal",
    span: [0.5, 10],
    tests: FROM_START,
    equation: `d${X} = 2(1 + sin 2π${t})${X} d${t} + 0.3${X} d${W}`,
    formula: ["dx/dt = 2*(1 + sin 2πt)*x", "noise of x = 0.3*x"],
    story:
      "The rate of growth rises and falls with the season, so the model must also learn to read the clock.",
  },
  ou: {
    system: "ou",
    span: [1, 4],
    tests: FROM_START,
    equation: `d${X} = −2(${X} − 4) d${t} + 0.3 d${W}`,
    formula: ["dx/dt = 8 - 2*x", "noise of x = 0.3"],
    story: "A value that starts at 1 and is drawn towards 4, while noise pushes it about.",
  },
  cir: {
    system: "cir",
    span: [0.3, 2.3],
    tests: FROM_START,
    equation: `d${X} = −2(${X} − 1) d${t} + 0.8 √${X} d${W}`,
    formula: ["dx/dt = 2 - 2*x", "noise of x = 0.8*x^0.5"],
    story: "A model of interest rates. Its noise dies away near zero, which keeps it positive.",
  },
  "double-well": {
    system: "double-well",
    span: [-1.8, 1.8],
    observe: 0.4,
    inexact: true,
    tests: { live: 100, final: 300, until: 10 },
    equation: `d${X} = (${X} − ${X}³) d${t} + 0.6 d${W}`,
    formula: ["dx/dt = x - x^3", "noise of x = 0.6"],
    story:
      "Noise knocks a particle between wells at −1 and 1. Its mean soon lies between them, where it seldom is.",
  },
  "noisy-bm": {
    system: "noisy-bm",
    span: [-2, 2],
    tests: FROM_HALFWAY,
    equation: `${X} = ${W} + 0.5 <i>ε</i>, &ensp; <i>ε</i> ~ N(0, 1)`,
    formula: ["dx/dt = 0", "noise of x = 1"],
    story:
      "Each measurement is noisy, so the best forecast of the next moves only part of the way towards it.",
  },
  "paired-bm": {
    system: "paired-bm",
    span: [-1.7, 1.7],
    tests: FROM_HALFWAY,
    equation: `d${W}<sub>1</sub> d${W}<sub>2</sub> = 0.9 d${t}`,
    formula: ["dx1/dt = 0", "dx2/dt = 0", "noise of x1 = 1", "noise of x2 = 1"],
    story:
      "Two correlated Brownian motions, observed one at a time. Seeing either moves the forecast of both.",
  },
  fbm: {
    system: "fbm",
    span: [-1.7, 1.7],
    tests: FROM_HALFWAY,
    equation: `E(${X}<sub>${t}</sub> − ${X}<sub><i>s</i></sub>)² = |${t} − <i>s</i>|<sup>0.1</sup>`,
    story:
      "A very rough process that tends to turn back. Its whole history matters, not only its last value.",
  },
};
