import { make } from "../ui/dom";
import { FONT, onThemeChange } from "../ui/theme";

export type Pen = CanvasRenderingContext2D;

/**
 * Fills `host` with a sharp canvas, painted in CSS pixels. Returns the function that repaints it,
 * which is also called when its size or the theme changes.
 */
export function surface(
  host: HTMLElement,
  paint: (pen: Pen, width: number, height: number) => void,
): () => void {
  const canvas = host.appendChild(make("canvas"));
  const pen = canvas.getContext("2d")!;
  let [width, height] = [0, 0];
  const repaint = () => {
    if (width === 0) return;
    pen.reset();
    pen.scale(canvas.width / width, canvas.height / height);
    pen.font = FONT;
    pen.lineCap = pen.lineJoin = "round";
    paint(pen, width, height);
  };
  new ResizeObserver(() => {
    [width, height] = [host.clientWidth, host.clientHeight];
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    repaint();
  }).observe(host);
  onThemeChange(repaint);
  return repaint;
}

export function polyline(pen: Pen, points: Iterable<readonly [number, number]>): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/** Adds a circle to the current path. */
export function circle(pen: Pen, x: number, y: number, radius: number): void {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Follows a pointer from when it is pressed on the element until it is let go. */
export function onDrag(element: HTMLElement, move: (event: PointerEvent) => void, end: () => void) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    move(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event);
  });
  element.addEventListener("lostpointercapture", end);
}
