// The double pendulum, drawn.
import { circle, onDrag, polyline, surface, type Pen } from "../../charts/surface";
import { colour, type Colour } from "../../ui/theme";

type Point = [number, number];

/** The angles of both arms from hanging straight down, at each step. */
export interface Swing {
  colour: Colour;
  angles: [Float64Array, Float64Array];
}

/** Training starts are normal around the top with a deviation of 0.2; this holds 95% of them. */
const TRAINED = 1.96 * 0.2;
const REACH = 2.28;

const armLength = (width: number, height: number) => Math.min(width, height) / (2 * REACH);

/** The pivot and both weights, at a step that may be fractional. */
function joints({ angles }: Swing, step: number, arm: number): Point[] {
  const points: Point[] = [[0, 0]];
  for (const values of angles) {
    const [before, after] = [values[Math.floor(step)], values[Math.ceil(step)]];
    const angle = before + (after - before) * (step % 1);
    const [x, y] = points.at(-1)!;
    points.push([x + arm * Math.sin(angle), y + arm * Math.cos(angle)]);
  }
  return points;
}

function paintStart(pen: Pen, swing: Swing, arm: number): void {
  pen.fillStyle = colour("range");
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.arc(0, 0, 2 * arm, -Math.PI / 2 - TRAINED, -Math.PI / 2 + TRAINED);
  pen.fill();
  pen.strokeStyle = colour("grid");
  pen.beginPath();
  circle(pen, 0, 0, 2 * arm);
  pen.stroke();
  pen.fillStyle = pen.strokeStyle = colour("muted");
  pen.textAlign = "center";
  pen.fillText("trained range", 0, -2 * arm - 11);

  const [pivot, , handle] = joints(swing, 0, arm);
  pen.setLineDash([1, 5]);
  polyline(pen, [pivot, handle]);
  pen.setLineDash([]);
  pen.lineWidth = 1.5;
  pen.fillStyle = colour("card");
  pen.beginPath();
  circle(pen, ...handle, 7);
  pen.fill();
  pen.stroke();
}

function paintSwing(pen: Pen, swing: Swing, step: number, arm: number): void {
  const isTruth = swing.colour === "ink";
  const weight = swing.colour === "forecast" ? 1 : 0.7;
  pen.strokeStyle = pen.fillStyle = colour(swing.colour);
  const trail = Array.from({ length: Math.floor(2 * step) + 1 }, (_, half) => half / 2);
  pen.lineWidth = 1.5;
  pen.globalAlpha = 0.5;
  pen.setLineDash(isTruth ? [4, 5] : []);
  polyline(
    pen,
    [...trail, step].map((at) => joints(swing, at, arm)[2]),
  );
  pen.setLineDash([]);

  // The truth is broad and pale, so that a perfect forecast lies visibly inside it.
  const points = joints(swing, step, arm);
  pen.globalAlpha = isTruth ? 0.25 : 1;
  pen.lineWidth = isTruth ? 9 : 3.5 * weight;
  polyline(pen, points);
  pen.globalAlpha = 1;
  pen.beginPath();
  for (const [x, y] of points.slice(1)) circle(pen, x, y, isTruth ? 12 : 8 * weight);
  if (!isTruth) return pen.fill();
  pen.lineWidth = 2;
  pen.fillStyle = colour("card");
  pen.fill();
  pen.stroke();
}

/** Returns the function that shows swings, the true one first, at a step. */
export function pendulumStage(
  host: HTMLElement,
  drag: { move(degrees: number): void; end(): void },
): (swings: Swing[], step: number) => void {
  let shown = { swings: [] as Swing[], step: 0 };
  const repaint = surface(host, (pen, width, height) => {
    const { swings, step } = shown;
    if (swings.length === 0) return;
    const arm = armLength(width, height);
    pen.translate(width / 2, height / 2 + 6);
    paintStart(pen, swings[0], arm);
    for (const swing of swings) paintSwing(pen, swing, step, arm);
    pen.fillStyle = colour("ink");
    pen.beginPath();
    circle(pen, 0, 0, 4);
    pen.fill();
  });
  const move = ({ clientX, clientY }: PointerEvent) => {
    const { left, top, width, height } = host.getBoundingClientRect();
    const angle = Math.atan2(clientX - left - width / 2, clientY - top - height / 2);
    drag.move(((angle * 180) / Math.PI + 360) % 360);
  };
  onDrag(host, move, () => drag.end());
  return (swings, step) => {
    shown = { swings, step };
    repaint();
  };
}
