// Tables of awkward shapes, from a fixed seed, each with the job to do on it.

function uniform() {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const names = (columns) => Array.from({ length: columns }, (_, c) => `x${c}`);

/** Ten forecasts of each of some damped random walks. */
export function walks({ paths, rows, columns, seen = 1, uneven = false, options = {} }) {
  const random = uniform();
  const lines = [`id,time,${names(columns)}`];
  for (let path = 0; path < paths; path++) {
    let x = Array.from({ length: columns }, random);
    const length = uneven ? 2 + rows * random() ** 4 : rows;
    for (let row = 0; row < length; row++) {
      x = x.map((value) => 0.9 * value + random() - 0.5);
      const cells = x.map((value) => (random() < seen ? value.toFixed(5) : ""));
      lines.push(`p${path},${uneven ? (row + 0.9 * random()).toFixed(4) : row},${cells}`);
    }
  }
  const until = paths === 1 ? rows : 4;
  return { text: lines.join("\n"), times: `${until + 1}:${until + 10}:1`, until, options };
}

/** Ten forecasts of a cloud that drifts and spreads. */
export function clouds({ snapshots, points, columns, labelled = false }) {
  const random = uniform();
  const lines = [`time,${names(columns)}${labelled ? ",type" : ""}`];
  for (let time = 0; time < snapshots; time++) {
    const age = time / snapshots;
    const cell = (_, c) => (Math.sin(c + 2 * age) + (1 + age) * (random() - random())).toFixed(5);
    for (let point = 0; point < points; point++) {
      const cells = Array.from({ length: columns }, cell);
      lines.push(`${time},${cells}${labelled ? (cells[0] > 0.5 ? ",high" : ",low") : ""}`);
    }
  }
  return { text: lines.join("\n"), times: "0.3:3:0.3", until: 0, options: {} };
}

export const shapes = {
  "10 paths": () => walks({ paths: 10, rows: 20, columns: 1 }),
  "100,000 paths": () => walks({ paths: 100000, rows: 10, columns: 1 }),
  "100 coordinates, 10% seen": () => walks({ paths: 1000, rows: 30, columns: 100, seen: 0.1 }),
  "one series of a million rows": () => walks({ paths: 1, rows: 1e6, columns: 3 }),
  "uneven, off the grid, width 37": () =>
    walks({ paths: 2000, rows: 200, columns: 3, uneven: true, options: { width: 37 } }),
  "signature of level 3": () =>
    walks({ paths: 2000, rows: 20, columns: 3, options: { signature: 3 } }),
  "3 snapshots of 100,000 points": () => clouds({ snapshots: 3, points: 100000, columns: 3 }),
  "300 snapshots of 30 points": () => clouds({ snapshots: 300, points: 30, columns: 1 }),
  "snapshots of 100 coordinates": () => clouds({ snapshots: 5, points: 1000, columns: 100 }),
};
