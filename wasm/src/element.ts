// <driftline-demo system="gbm">: a model that learns a simulated system, live, in someone's page.
import { simulate, systems, train, truth } from "./index.js";
import type { Effort, Model, Training } from "./index.js";

/** The plot's size. Its axes are labelled in a margin to the left of it and below it. */
const WIDTH = 560;
const HEIGHT = 220;
const VIEW_BOX = `-46 -8 ${WIDTH + 60} ${HEIGHT + 44}`;
const TRAINING_PATHS = 4000;
const REDRAW_MS = 150;

const STYLE = `
  :host { display: block; max-width: 40rem; }
  :host([hidden]) { display: none; }
  svg { display: block; width: 100%; fill: currentColor; font-size: 13px; }
  path { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
  #axes { stroke-width: 1; opacity: 0.6; }
  #seen { stroke-width: 7; stroke-linecap: round; }
  #truth { stroke-dasharray: 5 4; }
  #forecast { stroke: var(--driftline-colour, #2f7fd6); stroke-width: 3; }
  p { display: flex; gap: 0.75em; align-items: center; margin: 0.5em 0; font-size: 0.9em; }
  button { font: inherit; padding: 0.3em 1em; }`;

const LABELS = {
  ready: "Train",
  running: "Pause",
  paused: "Resume",
  done: "Train again",
  failed: "Try again",
};

function add(
  parent: ParentNode,
  tag: string,
  attributes: Record<string, string | number> = {},
  text = "",
) {
  const element = ["svg", "path", "text"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  parent.append(element);
  return element;
}

/** Multiples of 1, 2 or 5 times a power of ten, of which the range holds up to six. */
function ticks(low: number, high: number): number[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((digit) => digit * power).find((size) => 5 * size >= high - low)!;
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(6)));
}

/** Draws axes for these times and values, and returns the function that places points on them. */
function axes(svg: Element, times: Float64Array, values: number[]) {
  const [start, end] = [times[0], times.at(-1)!];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = 0.15 * (most - least) || 1;
  const [low, high] = [least - margin, most + margin];
  const x = (time: number) => (WIDTH * (time - start)) / (end - start);
  const y = (value: number) => (HEIGHT * (high - value)) / (high - low);
  add(svg, "path", { id: "axes", d: `M0,0V${HEIGHT}H${WIDTH}` });
  for (const time of ticks(start, end)) {
    add(svg, "text", { x: x(time), y: HEIGHT + 16, "text-anchor": "middle" }, String(time));
  }
  for (const value of ticks(low, high)) {
    add(svg, "text", { x: -8, y: y(value) + 4, "text-anchor": "end" }, String(value));
  }
  add(svg, "text", { x: WIDTH / 2, y: HEIGHT + 32, "text-anchor": "middle" }, "time");
  return (at: Float64Array, heights: Float64Array) =>
    Array.from(at, (time, i) => `${x(time)},${y(heights[i])}`);
}

/** Draws one path's exact answer, and gives the function that draws a model's forecast of it. */
async function chart(svg: Element, system: string, coordinate: string, seed: number) {
  const whole = await simulate(system, { count: 1, observe: 1, seed });
  const path = await simulate(system, { count: 1, seed });
  const times = whole.numbers("time");
  const exactUntil = async (until: number) =>
    (await truth(system, path, { times, until })).numbers(coordinate);
  // Some systems have no exact mean, and that of a Brownian one is flat until it has been seen.
  const fromStart = await exactUntil(0).catch(() => undefined);
  const until = fromStart?.some((value) => value !== fromStart[0]) ? 0 : times.at(-1)!;
  const exact = fromStart && (await exactUntil(until));
  const seen = path.filter(
    (row) => path.numbers("time")[row] <= until && !isNaN(path.numbers(coordinate)[row]),
  );

  const line = exact ?? whole.numbers(coordinate);
  const place = axes(svg, times, [...line, ...seen.numbers(coordinate)]);
  add(svg, "path", { id: "truth", d: `M${place(times, line).join("L")}` });
  const forecast = add(svg, "path", { id: "forecast" });
  const dots = place(seen.numbers("time"), seen.numbers(coordinate));
  add(svg, "path", { id: "seen", d: dots.map((dot) => `M${dot}h0`).join("") });
  const source = until === 0 ? "the start alone" : "the measurements so far";
  return {
    caption: `It shows ${coordinate}: ${exact ? "the exact mean" : "the path"} (dashed) and the forecast (solid) from ${source} (dots).`,
    draw: async (model: Model) => {
      const table = await model.forecast(path, { times, until });
      forecast.setAttribute("d", `M${place(times, table.numbers(coordinate)).join("L")}`);
    },
  };
}

async function pathSystem(name: string) {
  const known = (await systems()).filter(({ kind }) => kind === "paths");
  const system = known.find((system) => system.name === name);
  if (system) return system;
  throw new Error(`system must be one of ${known.map((system) => system.name).join(", ")}`);
}

// A server that renders a page imports this file too, and has no elements.
const Base = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);

/** Attributes: `system`, `seed`, `effort`, `steps` and `autoplay`. A change starts it afresh. */
export class DriftlineDemo extends Base {
  static readonly observedAttributes = ["system", "seed", "effort", "steps"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #svg = add(this.#root, "svg", { viewBox: VIEW_BOX, role: "img" });
  readonly #caption = add(this.#root, "p");
  readonly #button = add(add(this.#root, "p"), "button") as HTMLButtonElement;
  readonly #status = add(this.#button.parentNode!, "span");
  /** It is set while the element is in a page, and ends the training when it is aborted. */
  #life?: AbortController;
  #press: () => unknown = () => {};

  constructor() {
    super();
    this.#button.addEventListener("click", () => this.#press());
  }

  connectedCallback(): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.#root.adoptedStyleSheets = [sheet];
    if (!this.#life) this.#restart();
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back by then.
    setTimeout(() => {
      if (this.isConnected) return;
      this.#life?.abort();
      this.#life = undefined;
    });
  }

  attributeChangedCallback(_name: string, before: string | null, now: string | null): void {
    if (this.#life && before !== now) this.#restart();
  }

  #say(state: keyof typeof LABELS, status?: string): void {
    this.#button.textContent = LABELS[state];
    if (status !== undefined) this.#status.textContent = status;
  }

  #restart(play = this.hasAttribute("autoplay")): void {
    this.#life?.abort();
    const life = (this.#life = new AbortController());
    const fail = (error: unknown) => {
      if (life.signal.aborted) return;
      life.abort();
      this.#say("failed", error instanceof Error ? error.message : String(error));
      this.#press = () => this.#restart(play);
    };
    // The button is never disabled, since that would take the keyboard's focus from it.
    this.#press = () => (play = true);
    this.#svg.replaceChildren();
    this.#svg.ariaLabel = "Loading";
    add(this.#svg, "text", { x: WIDTH / 2, y: HEIGHT / 2, "text-anchor": "middle" }, "Loading…");
    this.#caption.textContent = "";
    this.#say("ready", "");
    this.#load(life.signal, fail)
      .then((toggle) => {
        life.signal.throwIfAborted();
        this.#press = () => {
          play = true;
          toggle().catch(fail);
        };
        if (play) this.#press();
      })
      .catch((error) => {
        if (!life.signal.aborted) this.#svg.replaceChildren();
        fail(error);
      });
  }

  /** Draws the system, and returns the function that trains or pauses. */
  async #load(signal: AbortSignal, fail: (error: unknown) => void): Promise<() => Promise<void>> {
    const system = await pathSystem(this.getAttribute("system") ?? "pendulum");
    const seed = Number(this.getAttribute("seed") ?? 1);
    const picture = document.createElementNS("http://www.w3.org/2000/svg", "g");
    const { caption, draw } = await chart(picture, system.name, system.coordinates[0], seed);
    signal.throwIfAborted();
    this.#svg.replaceChildren(picture);
    this.#svg.ariaLabel = this.#caption.textContent = `${system.description}. ${caption}`;

    let starting: Promise<Training> | undefined;
    let wanted = false;
    let drawnAt = 0;
    const start = async () => {
      this.#status.textContent = "Preparing the data…";
      const steps = this.getAttribute("steps");
      const training = await train(
        await simulate(system.name, { count: TRAINING_PATHS, seed: seed + 1 }),
        {
          model: "jump-ode",
          seed,
          signal,
          effort: (this.getAttribute("effort") ?? "quick") as Effort,
          steps: steps === null ? undefined : Number(steps),
          onProgress: ({ step, steps }) => {
            this.#status.textContent = `Step ${step} of ${steps}`;
            if (performance.now() - drawnAt < REDRAW_MS) return;
            drawnAt = performance.now();
            training.preview().then(draw).catch(fail);
          },
        },
      );
      this.#status.textContent = "";
      return training;
    };
    return async () => {
      wanted = !wanted;
      this.#say(wanted ? "running" : "paused");
      const own = (starting ??= start());
      const training = await own;
      await (wanted ? training.run() : training.pause());
      if (!training.done || starting !== own) return;
      [starting, wanted] = [undefined, false];
      const model = await training.model();
      await draw(model);
      signal.throwIfAborted();
      if (!starting) this.#say("done");
      this.dispatchEvent(new CustomEvent("trained", { detail: model }));
    };
  }
}

if (globalThis.customElements && !customElements.get("driftline-demo")) {
  customElements.define("driftline-demo", DriftlineDemo);
}
