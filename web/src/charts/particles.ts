// Populations as points, over a drift field, with a histogram along each axis.
import { tick } from "../basics/format";
import { roundStep, type Points, type Range } from "../basics/ranges";
import { colour, type Colour } from "../ui/theme";
import { circle, polyline, surface, type Pen } from "./surface";

export interface Scene {
  /** With one axis, only its histograms are drawn. */
  axes: { label: string; range: Range }[];
  observed?: Points;
  forecast?: Points;
  /** A colour for each point, in place of the usual one. */
  colours?: { observed?: Colour[]; forecast?: Colour[] };
  field?: { at: Points; drift: Points };
}

type Scale = (value: number) => number;

const MARGIN = { left: 54, bottom: 40, histogram: 44 };
const BINS = 48;

const scale =
  ([low, high]: Range, from: number, to: number): Scale =>
  (value) =>
    from + ((value - low) / (high - low)) * (to - from);

function ticks([low, high]: Range, room: number): number[] {
  const step = roundStep((high - low) / Math.max(2, room / 64));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function shares(values: Float64Array, range: Range): number[] {
  const bin = scale(range, 0, BINS);
  const counts = Array<number>(BINS).fill(0);
  for (const value of values) {
    const index = Math.floor(bin(value));
    if (index >= 0 && index < BINS) counts[index] += 1 / values.length;
  }
  return counts;
}

/** `place` turns a share of the axis and a share of the tallest bar into a point. */
function histograms(
  pen: Pen,
  scene: Scene,
  axis: number,
  place: (along: number, up: number) => [number, number],
) {
  const [observed, forecast] = [scene.observed, scene.forecast].map((points) =>
    points ? shares(points[axis], scene.axes[axis].range) : [],
  );
  const tallest = Math.max(1e-9, ...observed, ...forecast);
  const outline = (bars: number[]) => [
    place(0, 0),
    ...bars.flatMap((bar, i) => [
      place(i / BINS, bar / tallest),
      place((i + 1) / BINS, bar / tallest),
    ]),
    place(1, 0),
  ];
  pen.lineWidth = 1;
  pen.strokeStyle = pen.fillStyle = colour("muted");
  pen.globalAlpha = 0.35;
  polyline(pen, outline(observed));
  pen.fill();
  pen.globalAlpha = 1;
  pen.lineWidth = 1.5;
  pen.strokeStyle = colour("forecast");
  if (forecast.length > 0) polyline(pen, outline(forecast));
}

function arrows(
  pen: Pen,
  { at, drift }: NonNullable<Scene["field"]>,
  x: Scale,
  y: Scale,
  room: number,
) {
  // As screen displacements, so that arrows point along the motion whatever the axes' scales.
  const moves = Array.from(at[0], (_, i) => [x(drift[0][i]) - x(0), y(drift[1][i]) - y(0)]);
  const speeds = moves.map(([dx, dy]) => Math.hypot(dx, dy));
  const typical = speeds.toSorted((a, b) => a - b)[speeds.length >> 1] || 1;
  pen.beginPath();
  moves.forEach(([dx, dy], i) => {
    const length = 0.85 * room * Math.tanh(Math.sqrt(speeds[i] / typical));
    const [ux, uy] = [dx / speeds[i], dy / speeds[i]];
    const [tipX, tipY] = [x(at[0][i]) + (ux * length) / 2, y(at[1][i]) + (uy * length) / 2];
    const head = Math.min(4, length / 2);
    pen.moveTo(tipX - ux * length, tipY - uy * length);
    pen.lineTo(tipX, tipY);
    pen.moveTo(tipX - head * (ux + 0.6 * uy), tipY - head * (uy - 0.6 * ux));
    pen.lineTo(tipX, tipY);
    pen.lineTo(tipX - head * (ux - 0.6 * uy), tipY - head * (uy + 0.6 * ux));
  });
  pen.lineWidth = 1;
  pen.globalAlpha = 0.6;
  pen.strokeStyle = colour("rival");
  pen.stroke();
}

function cloud(
  pen: Pen,
  scene: Scene,
  part: "observed" | "forecast",
  x: Scale,
  y: Scale,
  radius: number,
) {
  const [points, colours] = [scene[part], scene.colours?.[part]];
  if (!points) return;
  pen.globalAlpha = part === "observed" && !colours ? 0.5 : 0.75;
  pen.lineWidth = 1;
  for (const name of new Set<Colour>(colours ?? [part === "observed" ? "ink" : "forecast"])) {
    pen.beginPath();
    points[0].forEach((value, i) => {
      if (!colours || colours[i] === name) circle(pen, x(value), y(points[1][i]), radius);
    });
    pen.strokeStyle = pen.fillStyle = colour(name);
    if (part === "observed") pen.stroke();
    else pen.fill();
  }
}

function paint(pen: Pen, width: number, height: number, scene: Scene): void {
  const [across, up] = scene.axes as [Scene["axes"][0], Scene["axes"][0]?];
  const side = Math.min(MARGIN.histogram, width / 12);
  const [left, right] = [MARGIN.left, width - (up ? side + 6 : 16)];
  const [top, bottom] = [up ? side + 6 : 8, height - MARGIN.bottom];
  const x = scale(across.range, left, right);

  pen.strokeStyle = colour("grid");
  pen.fillStyle = colour("muted");
  pen.textAlign = "center";
  pen.strokeRect(left, top, right - left, bottom - top);
  for (const value of ticks(across.range, right - left)) {
    polyline(pen, [
      [x(value), top],
      [x(value), bottom],
    ]);
    pen.fillText(tick(value), x(value), bottom + 16);
  }
  pen.fillText(across.label, (left + right) / 2, height - 5);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(up?.label ?? "Share of points", -(top + bottom) / 2, 12);
  pen.restore();
  const alongX = scale([0, 1], left, right);
  if (!up) {
    return histograms(pen, scene, 0, (along, bar) => [
      alongX(along),
      bottom - 0.95 * bar * (bottom - top),
    ]);
  }

  const y = scale(up.range, bottom, top);
  pen.textAlign = "right";
  for (const value of ticks(up.range, bottom - top)) {
    polyline(pen, [
      [left, y(value)],
      [right, y(value)],
    ]);
    pen.fillText(tick(value), left - 6, y(value) + 4);
  }
  const alongY = scale([0, 1], bottom, top);
  histograms(pen, scene, 0, (along, bar) => [alongX(along), top - 4 - bar * side]);
  histograms(pen, scene, 1, (along, bar) => [right + 4 + bar * side, alongY(along)]);

  pen.beginPath();
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  if (scene.field) {
    const room = Math.min(right - left, bottom - top) / Math.sqrt(scene.field.at[0].length);
    arrows(pen, scene.field, x, y, room);
  }
  const radius = width < 480 ? 1.5 : 2.3;
  cloud(pen, scene, "observed", x, y, radius);
  cloud(pen, scene, "forecast", x, y, radius);
}

/** Returns the function that shows a scene. */
export function particleChart(host: HTMLElement): (scene: Scene) => void {
  let shown: Scene | undefined;
  const repaint = surface(host, (pen, width, height) => shown && paint(pen, width, height, shown));
  return (scene) => {
    shown = scene;
    repaint();
  };
}
