// Time series, on uPlot.
import uPlot from "uplot";
import { clockTime, tick } from "../basics/format";
import { logarithmicTicks, type Range } from "../basics/ranges";
import { make } from "../ui/dom";
import { colour, FONT, onThemeChange } from "../ui/theme";
import { valuesNear, type TimeForm } from "./hover";
import type { Key } from "./legend";

type Numbers = ArrayLike<number>;

/**
 * A line or points. The marks "area" and "bars" reach from `y` up to `top`. The mark "event" stands
 * on the time axis, with `y` as its amount.
 */
export interface Trace extends Key {
  x: Numbers;
  y: Numbers;
  top?: Numbers;
  /** Its values are not shown under the pointer. */
  quiet?: boolean;
}

export interface Frame {
  xLabel: string;
  yLabel: string;
  /** This describes the chart to those who cannot see it. */
  description: string;
  /** This is set where the times are not plain numbers. */
  times?: TimeForm;
  logarithmic?: boolean;
  /** Labelled horizontal lines. */
  levels?: { value: number; label: string }[];
}

/** Round numbers of seconds, minutes and hours. */
const CLOCK_STEPS = [
  ...[0.001, 0.01, 0.1, 0.5],
  ...[1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12, 24, 48, 120, 240, 1200, 12000].map((hours) => hours * 3600),
];

function seriesOf(trace: Trace): uPlot.Series[] {
  const stroke = () => colour(trace.colour);
  const line = {
    stroke,
    pxAlign: 0,
    spanGaps: true,
    points: { show: trace.x.length === 1, fill: stroke },
  };
  if (trace.mark === "area") return [0, 1].map(() => ({ ...line, width: 0 }));
  // These are painted by `drawMarks`, and are here only to size the axes.
  const unseen = { paths: () => null, points: { show: false } };
  if (trace.mark === "bars") return [unseen, { ...unseen }];
  if (trace.mark === "event") return [{ ...unseen, auto: false }];
  if (trace.mark === "dots" || trace.mark === "rings") {
    const fill = trace.mark === "dots" ? stroke : () => colour("card");
    const size = trace.x.length > 120 ? 4 : 8;
    return [{ stroke, paths: () => null, points: { show: true, size, width: size / 5, fill } }];
  }
  const width = { thin: 1, slim: 1.5, dashed: 1.75 }[trace.mark as string] ?? 2.5;
  return [{ ...line, width, dash: trace.mark === "dashed" ? [6, 4].map(pixels) : undefined }];
}

const pixels = (length: number) => length * devicePixelRatio;

export class LineChart {
  #plot?: uPlot;
  #shape = "";
  #ranges: { x?: Range; y?: Range } = {};
  readonly #marker = make("div", { className: "marker", hidden: true });
  #markedAt?: number;
  readonly #tip = make("ul", { className: "legend tip", hidden: true });
  #shown?: { frame: Frame; traces: Trace[] };

  constructor(readonly host: HTMLElement) {
    host.role = "img";
    new ResizeObserver(() => host.clientWidth > 0 && this.#plot?.setSize(this.#size)).observe(host);
    onThemeChange(() => this.#plot?.redraw(false));
    host.append(this.#tip);
    host.addEventListener("pointermove", (event) => this.#hover(event));
    host.addEventListener("pointerdown", (event) => this.#hover(event));
    // A finger leaves as soon as it is lifted, which would take the values away unread.
    host.addEventListener(
      "pointerleave",
      ({ pointerType }) => (this.#tip.hidden ||= pointerType !== "touch"),
    );
    host.addEventListener("pointercancel", () => (this.#tip.hidden = true));
  }

  /** A range that is left out fits the traces. */
  draw(frame: Frame, traces: Trace[], ranges: { x?: Range; y?: Range } = {}): void {
    this.#ranges = ranges;
    this.#shown = { frame, traces };
    this.#tip.hidden = true;
    const finite = (values: Numbers) => Array.from(values, (y) => (isFinite(y) ? y : null));
    const tables = traces.map(({ x, y, top }) => [
      Array.from(x),
      ...(top ? [top, y] : [y]).map(finite),
    ]);
    const data = tables.length > 0 ? uPlot.join(tables as uPlot.AlignedData[]) : [[]];
    const looks = traces.map(({ colour, mark, x }) => [
      colour,
      mark,
      x.length === 1,
      x.length > 120,
    ]);
    const shape = JSON.stringify([frame, looks]);
    if (shape === this.#shape) return this.#plot?.setData(data as uPlot.AlignedData);
    this.#shape = shape;
    this.#plot?.destroy();
    this.host.ariaLabel = frame.description;
    this.#plot = new uPlot(this.#options(frame, traces), data as uPlot.AlignedData, this.host);
    this.#plot.over.append(this.#marker);
  }

  /** Puts a vertical line at this time, without redrawing. */
  mark(time?: number): void {
    this.#markedAt = time;
    const { min, max } = this.#plot?.scales.x ?? {};
    const share = (time! - min!) / (max! - min!);
    this.#marker.hidden = !(share >= 0 && share <= 1);
    this.#marker.style.transform = `translateX(${100 * share}%)`;
  }

  /** The time under a pointer. */
  timeAt({ clientX }: PointerEvent): number {
    const plot = this.#plot!;
    return plot.posToVal(clientX - plot.over.getBoundingClientRect().left, "x");
  }

  #hover(event: PointerEvent): void {
    if (!this.#plot || !this.#shown) return;
    const { frame, traces } = this.#shown;
    const near = valuesNear(this.timeAt(event), traces, frame.xLabel, frame.times);
    this.#tip.hidden = !near;
    if (!near) return;
    this.#tip.replaceChildren(...near.lines);
    const x = this.#plot.over.offsetLeft + this.#plot.valToPos(near.time, "x");
    const [room, width] = [this.host.clientWidth, this.#tip.offsetWidth];
    this.#tip.style.left = `${Math.max(0, x + 12 + width < room ? x + 12 : x - 12 - width)}px`;
  }

  get #size() {
    return { width: this.host.clientWidth || 300, height: this.host.clientHeight || 200 };
  }

  #options(frame: Frame, traces: Trace[]): uPlot.Options {
    const series: uPlot.Series[] = [{}];
    const bands: uPlot.Band[] = [];
    for (const trace of traces) {
      const at = series.length;
      if (trace.mark === "area")
        bands.push({ series: [at, at + 1], fill: () => colour(trace.colour) });
      series.push(...seriesOf(trace));
    }
    const axis = (label: string): uPlot.Axis => ({
      label,
      font: FONT,
      labelFont: FONT,
      labelSize: 18,
      gap: 6,
      stroke: () => colour("muted"),
      grid: { stroke: () => colour("grid"), width: 1 },
      ticks: { show: false },
    });
    const values = (_: uPlot, splits: number[]) => splits.map(tick);
    const { dates = false, inSeconds = false, timeOffset = 0 } = frame.times ?? {};
    const clock = {
      incrs: CLOCK_STEPS,
      values: (_: uPlot, splits: number[]) => splits.map(clockTime),
    };
    const timeTicks = dates ? { size: 38 } : inSeconds ? clock : { values };
    return {
      ...this.#size,
      series,
      bands,
      padding: [8, 18, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      // uPlot's own 2/5 would be the second of May to half of its readers.
      fmtDate: (form) =>
        uPlot.fmtDate(form.replace("{M}/{D}", "{D} {MMM}").replace("/{YY}", " {YYYY}")),
      tzDate: (seconds) => uPlot.tzDate(new Date((seconds + timeOffset) * 1000), "Etc/UTC"),
      scales: {
        x: { time: dates, range: (_, min, max) => this.#ranges.x ?? [min, max] },
        y: {
          distr: frame.logarithmic ? 3 : 1,
          range: (_, min, max) => this.#ranges.y ?? uPlot.rangeNum(min ?? 0, max ?? 1, 0.1, true),
        },
      },
      axes: [
        { ...axis(frame.xLabel), size: 22, space: 64, ...timeTicks },
        {
          ...axis(frame.yLabel),
          values,
          space: this.host.clientHeight > 300 ? 40 : 26,
          size: (_, labels) => 12 + 7.5 * Math.max(3, ...(labels ?? []).map((text) => text.length)),
          // uPlot's own logarithmic splits never end for some ranges, such as one from 0.00997.
          ...(frame.logarithmic && {
            splits: (_: uPlot, _axis: number, low: number, high: number) =>
              logarithmicTicks([low, high]),
            filter: (_: uPlot, splits: number[]) => splits,
          }),
        },
      ],
      hooks: {
        drawAxes: [(plot) => drawMarks(plot, this.#shown!.traces)],
        draw: [(plot) => drawLevels(plot, frame), () => this.mark(this.#markedAt)],
      },
    };
  }
}

function drawMarks(plot: uPlot, traces: Trace[]): void {
  const { ctx, bbox } = plot;
  const floor = bbox.top + bbox.height;
  ctx.save();
  for (const { mark, x, y, top, colour: name } of traces) {
    if (mark !== "bars" && mark !== "event") continue;
    const half = pixels(x.length > 120 ? 1.5 : mark === "bars" ? 4 : 5);
    ctx.beginPath();
    for (let i = 0; i < x.length; i++) {
      const across = plot.valToPos(x[i], "x", true);
      if (top) {
        const [low, high] = [y[i], top[i]].map((value) => plot.valToPos(value, "y", true));
        ctx.rect(across - half, high, 2 * half, low - high);
      } else {
        ctx.moveTo(across - half, floor);
        ctx.lineTo(across, floor - pixels(10));
        ctx.lineTo(across + half, floor);
      }
    }
    ctx.fillStyle = colour(name);
    ctx.fill();
  }
  ctx.restore();
}

function drawLevels(plot: uPlot, { levels = [] }: Frame): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.font = FONT.replace("12", String(pixels(12)));
  ctx.textAlign = "right";
  ctx.textBaseline = "bottom";
  ctx.fillStyle = ctx.strokeStyle = colour("muted");
  ctx.lineWidth = pixels(1);
  ctx.setLineDash([2, 3].map(pixels));
  for (const { value, label } of levels) {
    const y = Math.round(plot.valToPos(value, "y", true)) + 0.5;
    ctx.beginPath();
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(bbox.left + bbox.width, y);
    ctx.stroke();
    ctx.save();
    // A rim in the background's colour keeps the label readable where a line crosses it.
    ctx.setLineDash([]);
    ctx.strokeStyle = colour("card");
    ctx.lineWidth = pixels(3);
    ctx.strokeText(label, bbox.left + bbox.width, y - pixels(2));
    ctx.fillText(label, bbox.left + bbox.width, y - pixels(2));
    ctx.restore();
  }
  ctx.restore();
}
