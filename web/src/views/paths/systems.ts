export interface PathSystem {
  system: string;
  /** The chance that a time is observed, where it is not the system's own. */
  observe?: number;
  /** Markup. */
  equation: string;
  story: string;
}

const [X, t, W] = ["<i>X</i>", "<i>t</i>", "<i>W</i>"];
const growth = `d${X} = 2${X} d${t} + 0.3${X} d${W}`;

export const SYSTEMS: Record<string, PathSystem> = {
  gbm: {
    system: "gbm",
    equation: growth,
    story:
      "Geometric Brownian motion, the Black–Scholes model of a share price. About one time in ten is observed.",
  },
  "gbm-frequent": {
    system: "gbm",
    observe: 0.4,
    equation: growth,
    story:
      "Geometric Brownian motion with four times in ten observed, so that long gaps almost never occur in training.",
  },
  "gbm-seasonal": {
    system: "gbm-seasonal",
    equation: `d${X} = 2(1 + sin 2π${t})${X} d${t} + 0.3${X} d${W}`,
    story:
      "The rate of growth rises and falls with the season, so the model must also learn to read the clock.",
  },
  ou: {
    system: "ou",
    equation: `d${X} = −2(${X} − 4) d${t} + 0.3 d${W}`,
    story: "A value that starts at 1 and is drawn towards 4, while noise pushes it about.",
  },
  "noisy-bm": {
    system: "noisy-bm",
    equation: `${X} = ${W} + 0.5 <i>ε</i>, &ensp; <i>ε</i> ~ N(0, 1)`,
    story: "Each measurement is noisy, so the best forecast moves only part of the way towards it.",
  },
  "paired-bm": {
    system: "paired-bm",
    equation: `d${W}<sub>1</sub> d${W}<sub>2</sub> = 0.9 d${t}`,
    story:
      "Two correlated Brownian motions, observed one at a time. Seeing either moves the forecast of both.",
  },
  fbm: {
    system: "fbm",
    equation: `E(${X}<sub>${t}</sub> − ${X}<sub><i>s</i></sub>)² = |${t} − <i>s</i>|<sup>0.1</sup>`,
    story:
      "A very rough process that tends to turn back. Its whole history matters, not only its last value.",
  },
};
