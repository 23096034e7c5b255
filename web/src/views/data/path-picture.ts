// The chart of one subject, and the controls that only paths have.
import type { Reading } from "driftline";
import { counted, percent, precise } from "../../basics/format";
import { extent } from "../../basics/ranges";
import type { Key } from "../../charts/legend";
import { LineChart, type Trace } from "../../charts/lines";
import type { Lab } from "../../lab";
import type { PlannedEvent, Request } from "../../lab/request";
import { fillSelect, make } from "../../ui/dom";
import type { View } from "../../ui/view";
import { BAND, FORECAST, futureTraces, observationTraces } from "../forecast-traces";
import type { Drawn, Picture } from "./picture";

type Excerpt = Awaited<ReturnType<Lab["pathExcerpt"]>>;

const MOST_ROWS = 100;

/** The eye cannot follow more measurements than this without a line through them. */
const JOINED_ROWS = 60;
const JOINS = { label: "", colour: "control", mark: "thin", quiet: true } as const;

const TEXTS = ["subject", "ahead", "times", "line", "amount", "when"];
const ESTIMATES = { forecast: "Forecast", fill: "Estimate", test: "Held-out forecast", fates: "" };

function answerTraces(
  { forecast }: Excerpt,
  { job, options }: Request,
  withFutures: boolean,
): Trace[] {
  if (!forecast || forecast.times.length === 0) return [];
  const [mean, lower, upper] = forecast.values.slice(-3);
  const x = forecast.times;
  // A test forecasts each value from another history, so no curve joins them.
  const apart = job === "test" || x.length === 1;
  const band = `${percent(options.level ?? 0.9)} band`;
  return [
    { ...BAND, label: band, mark: apart ? "bars" : "area", x, y: lower, top: upper },
    ...futureTraces(x, withFutures ? (forecast.futures?.draws ?? []) : []),
    { ...FORECAST, label: ESTIMATES[job], mark: apart ? "dots" : "line", x, y: mean },
  ];
}

function eventTraces({ events }: Excerpt, names: string[]): Trace[] {
  return names.map((name, i) => {
    const own = events.filter((event) => event.name === name);
    const key: Key = {
      label: name,
      colour: i === 0 ? "rival" : `level${2 + (i % 5)}`,
      mark: "event",
    };
    return { ...key, x: own.map(({ time }) => time), y: own.map(({ amount }) => amount) };
  });
}

function chanceText(chance: number): string {
  return chance < 0.005 ? "under 1%" : chance >= 0.995 ? "over 99%" : percent(chance);
}

export class PathPicture implements Picture {
  readonly host: HTMLElement;
  readonly #chart: LineChart;
  #subject?: Excerpt["subject"];
  #plan: PlannedEvent[] = [];

  constructor(
    private readonly view: View,
    private readonly lab: Lab,
    redraw: () => void,
  ) {
    this.#chart = new LineChart((this.host = view.part("series")));
    const on = (name: string, type: string, act?: () => unknown) =>
      view.part(name).addEventListener(type, () => {
        act?.();
        redraw();
      });
    on("subject", "input");
    on("subject", "blur");
    for (const step of ["previous", "next"] as const) {
      on(step, "click", () => (view.input("subject").value = this.#subject?.[step] ?? ""));
    }
    // The core takes times or leads, but not both.
    on("ahead", "change", () => (view.input("times").value = ""));
    on("times", "change", () => (view.input("ahead").value = ""));
    for (const name of ["level", "side", "line", "futures", "event"]) on(name, "change");
    for (const name of ["amount", "when"]) on(name, "change", () => this.#takePlan());
    on("unplan", "click", () => (this.#plan = []));
  }

  clear(): void {
    for (const name of TEXTS) this.view.input(name).value = "";
    this.#plan = [];
  }

  complete(request: Request): Request {
    if (request.job === "test") return request;
    const text = (name: string) => this.view.input(name).value.trim() || undefined;
    const future = request.job === "forecast";
    const options = {
      ...request.options,
      times: text("times"),
      ahead: future ? text("ahead") : undefined,
      level: Number(text("level")) || undefined,
    };
    return { ...request, options, plan: future ? this.#plan : [] };
  }

  async draw(request: Request, reading: Reading): Promise<Drawn> {
    const { view } = this;
    const coordinate = view.input("across").value;
    const typed = view.input("subject").value;
    const value = view.input("line").valueAsNumber;
    const side = view.input("side").value as "above" | "below";
    const line =
      request.model && request.job === "forecast" && isFinite(value) ? { value, side } : undefined;
    const futures = view.input("futures").checked;
    const excerpt = await this.lab.pathExcerpt(request, {
      subject: typed,
      coordinate,
      futures,
      line,
    });
    const { x, y, until = Infinity, forecast, subject } = excerpt;
    this.#showSubject(subject, typed, reading);
    this.#showPlan(excerpt, reading);
    view.part("plan").hidden = reading.events.length === 0 || request.job !== "forecast";
    view.part("futures-field").hidden = !request.model || request.job !== "forecast";
    view.input("ahead").placeholder = reading.inSeconds ? "e.g. 1d:7d:1d" : "e.g. 1:10:1";

    const traces = [
      ...answerTraces(excerpt, request, futures),
      ...eventTraces(excerpt, reading.events),
      ...(x.length > JOINED_ROWS && request.job !== "fill" ? [{ ...JOINS, x, y }] : []),
      ...observationTraces(x, y, isNaN(until) ? Infinity : until),
    ].filter((trace) => Array.from(trace.y).some(isFinite));
    const heights = traces
      .filter(({ mark }) => mark !== "event")
      .flatMap(({ y, top = [] }) => [y, top]);
    this.#chart.draw(
      {
        xLabel: reading.time,
        yLabel: coordinate,
        description: `${coordinate} against time`,
        times: reading,
        levels: line && [{ value, label: precise(value) }],
      },
      traces,
      {
        x: extent([x, forecast?.times ?? []], 0.02),
        y: extent([...heights.map((values) => Array.from(values)), line ? [value] : []], 0.08),
      },
    );
    this.#chart.mark(until);

    const { chance, problem = "", draws = [] } = forecast?.futures ?? {};
    const missing = subject.unknown ? `No subject is called “${typed}”.` : "";
    const span = forecast && `${counted(forecast.asked, "time")} up to ${forecast.texts.at(-1)}`;
    return {
      title: subject.name ? `${coordinate} of ${reading.id} ${subject.name}` : coordinate,
      keys: [...new Map(traces.toReversed().map((trace) => [trace.label, trace])).values()].filter(
        ({ label }) => label,
      ),
      problem: excerpt.problem || problem || missing,
      finding:
        chance === undefined
          ? undefined
          : `The chance that ${coordinate} is ${side} ${precise(value)} at any of the ${span} is ${chanceText(chance)}.`,
      notes: forecast?.notes ?? [],
      numbers: forecast && {
        head: [reading.time, ...forecast.names],
        rows: forecast.texts
          .slice(0, MOST_ROWS)
          .map((time, row) => [time, ...forecast.values.map((values) => precise(values[row]))]),
      },
      scores: forecast?.scores,
      cuts: excerpt.cuts,
      sampled: draws.length > 0 ? subject.name : undefined,
    };
  }

  #showSubject(subject: Excerpt["subject"], typed: string, { groups }: Reading): void {
    const field = this.view.input("subject");
    this.#subject = subject;
    this.view.part("subject-field").hidden = groups < 2;
    if (document.activeElement !== field && field.value === typed && !subject.unknown)
      field.value = subject.name;
    this.view
      .part("subjects")
      .replaceChildren(...subject.suggestions.map((value) => make("option", { value })));
  }

  /** Each subject has at most one planned event of each name. */
  #isShown = ({ subject, event }: PlannedEvent) =>
    subject === this.#subject?.name && event === this.view.input("event").value;

  #takePlan(): void {
    const [amount, when] = [this.view.input("amount"), this.view.input("when")];
    this.#plan = this.#plan.filter((planned) => !this.#isShown(planned));
    if (isNaN(amount.valueAsNumber)) return;
    this.#plan.push({
      subject: this.#subject!.name,
      event: this.view.input("event").value,
      time: when.value.trim() || when.placeholder,
      amount: amount.valueAsNumber,
    });
  }

  /** It offers to change the next event or, if none is to come, to add one at the forecast's start. */
  #showPlan({ events, forecast }: Excerpt, reading: Reading): void {
    const { view } = this;

    fillSelect(view.part("event"), reading.events);
    const own = events.filter(({ name }) => name === view.input("event").value);
    const coming = own.find(({ coming }) => coming);
    const planned = this.#plan.find(this.#isShown);
    const [amount, when] = [view.input("amount"), view.input("when")];
    const usual = coming ?? own.at(-1);
    amount.placeholder = usual ? `such as ${precise(usual.amount)}` : "";
    when.placeholder = coming?.text ?? forecast?.texts[0] ?? "";
    if (!view.part("plan").querySelector("input:focus")) {
      [amount.value, when.value] = [String(planned?.amount ?? ""), planned?.time ?? ""];
    }
    view.part("unplan").hidden = this.#plan.length === 0;
    view.part("unplan").textContent = `Remove ${counted(this.#plan.length, "planned event")}`;
  }
}
