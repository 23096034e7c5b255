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

/** A finger that has moved this many pixels sideways is dragging, and not scrolling. */
const DRAG_PIXELS = 8;

/**
 * Follows a pointer from when it is pressed on the element until it is let go. A finger counts only
 * once it moves sideways or taps, since the browser may yet take it for a scroll.
 */
export function onDrag(element: HTMLElement, move: (event: PointerEvent) => void, end: () => void) {
  let press: PointerEvent | undefined;
  let dragging = false;
  const follow = (event: PointerEvent) => {
    if (event.pointerId !== press?.pointerId) return;
    const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    dragging ||=
      event.pointerType === "mouse" ||
      event.type === "pointerup" ||
      Math.abs(across) > Math.max(DRAG_PIXELS, Math.abs(down));
    if (dragging) move(event);
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    press = event;
    follow(event);
  });
  element.addEventListener("pointermove", follow);
  element.addEventListener("pointerup", (event) => dragging || follow(event));
  element.addEventListener("lostpointercapture", () => {
    if (dragging) end();
    [press, dragging] = [undefined, false];
  });
}
