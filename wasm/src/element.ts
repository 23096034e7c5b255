// <driftline-demo system="gbm">: a model that learns a simulated system, live, in someone's page.
import { simulate, systems, train, truth } from "./index.js";
import type { Effort, Model, Training } from "./index.js";

const WIDTH = 600;
const HEIGHT = 240;
const TRAINING_PATHS = 4000;
const REDRAW_MS = 150;

const STYLE = `
  :host { display: block; max-width: 40rem; }
  :host([hidden]) { display: none; }
  svg { display: block; width: 100%; border-bottom: 1px solid; }
  path { fill: none; stroke-width: 2; stroke-linejoin: round; }
  #truth { stroke: currentColor; stroke-dasharray: 5 4; }
  #forecast { stroke: var(--driftline-colour, #2f7fd6); stroke-width: 3; }
  p { display: flex; gap: 0.75em; align-items: center; margin: 0.5em 0; font-size: 0.9em; }
  button { font: inherit; padding: 0.3em 1em; }`;

function add(parent: ParentNode, tag: string, attributes: Record<string, string> = {}) {
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent.append(element);
  return element;
}

/** Draws one path's exact answer, and returns the function that draws a model's forecast of it. */
async function chart(svg: Element, system: string, coordinate: string, seed: number) {
  const path = await simulate(system, { count: 1, observe: 1, seed });
  const request = { times: path.numbers("time"), until: 0 };
  const exact = (await truth(system, path, request)).numbers(coordinate);
  const [low, high] = [Math.min(...exact), Math.max(...exact)];
  const span = 1.3 * (high - low) || 1;
  const plot = (line: Element, values: Float64Array) => {
    const points = Array.from(values, (value, index) => [
      (WIDTH * index) / (values.length - 1),
      HEIGHT * (0.5 - (value - (low + high) / 2) / span),
    ]);
    line.setAttribute("d", `M${points.join("L")}`);
  };
  plot(add(svg, "path", { id: "truth" }), exact);
  const forecast = add(svg, "path", { id: "forecast" });
  return async (model: Model) =>
    plot(forecast, (await model.forecast(path, request)).numbers(coordinate));
}

async function pathSystem(name: string) {
  const known = (await systems()).filter(({ kind }) => kind === "paths");
  const system = known.find((system) => system.name === name);
  if (system) return system;
  throw new Error(`system must be one of ${known.map((system) => system.name).join(", ")}`);
}

/** Attributes, read when it joins the page: `system`, `seed`, `effort`, `steps`, `autoplay`. */
export class DriftlineDemo extends HTMLElement {
  readonly #root = this.attachShadow({ mode: "open" });
  #life = new AbortController();

  connectedCallback(): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.#root.adoptedStyleSheets = [sheet];
    this.#life = new AbortController();
    void this.#show(this.#life.signal);
  }

  disconnectedCallback(): void {
    this.#life.abort();
    this.#root.replaceChildren();
  }

  async #show(signal: AbortSignal): Promise<void> {
    const svg = add(this.#root, "svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
    const caption = add(this.#root, "p");
    const controls = add(this.#root, "p");
    const button = add(controls, "button", { disabled: "" });
    const status = add(controls, "span");
    button.textContent = "Train";
    const report = (error: unknown) => {
      status.textContent = error instanceof Error ? error.message : String(error);
      button.textContent = "Train";
    };

    try {
      const system = await pathSystem(this.getAttribute("system") ?? "pendulum");
      const seed = Number(this.getAttribute("seed") ?? 1);
      const [coordinate] = system.coordinates;
      const draw = await chart(svg, system.name, coordinate, seed + 1);
      caption.textContent = `${system.description}. It shows ${coordinate} against time: exact (dashed) and forecast from the start alone (solid).`;
      svg.setAttribute("aria-label", caption.textContent);

      let training: Training | undefined;
      let drawnAt = 0;
      const start = async () => {
        const data = await simulate(system.name, { count: TRAINING_PATHS, seed });
        const steps = this.getAttribute("steps");
        return train(data, {
          seed,
          signal,
          effort: (this.getAttribute("effort") ?? "quick") as Effort,
          steps: steps === null ? undefined : Number(steps),
          onProgress: ({ step, steps }) => {
            status.textContent = `Step ${step} of ${steps}`;
            if (performance.now() - drawnAt < REDRAW_MS) return;
            drawnAt = performance.now();
            training?.preview().then(draw).catch(report);
          },
        });
      };
      const toggle = async () => {
        if (button.textContent === "Pause") return void (await training?.pause());
        button.textContent = "Pause";
        if (!training || training.done) {
          button.setAttribute("disabled", "");
          training = await start().finally(() => button.removeAttribute("disabled"));
        }
        await training.run();
        button.textContent = "Train";
        if (!training.done) return;
        const model = await training.model();
        await draw(model);
        this.dispatchEvent(new CustomEvent("trained", { detail: model }));
      };
      button.addEventListener("click", () => void toggle().catch(report));
      button.removeAttribute("disabled");
      if (this.hasAttribute("autoplay")) await toggle();
    } catch (error) {
      report(error);
    }
  }
}

if (!customElements.get("driftline-demo")) customElements.define("driftline-demo", DriftlineDemo);
