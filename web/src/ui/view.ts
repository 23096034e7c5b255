import { messageOf } from "../basics/format";
import { find, make } from "./dom";
import pieces from "./pieces.html?raw";

type Field = HTMLInputElement | HTMLSelectElement;
type Publish = (settings: [string, string][]) => void;

const isCheckbox = (field: Field): field is HTMLInputElement => field.type === "checkbox";
const textOf = (field: Field) => (isCheckbox(field) ? String(field.checked) : field.value);

/** Sets a field, and says whether its own markup allows that value. */
function assign(field: Field, text: string): boolean {
  if (isCheckbox(field)) field.checked = text === "true";
  else field.value = text;
  return textOf(field) === text && field.checkValidity();
}

const PIECES = make("div", { innerHTML: pieces });

function fillSlots(root: HTMLElement): void {
  for (let slot; (slot = root.querySelector("slot"));) {
    const piece = document.importNode(
      find<HTMLTemplateElement>(PIECES, `#${slot.name}`).content,
      true,
    );
    piece.querySelector("slot:not([name])")?.replaceWith(...slot.childNodes);
    slot.replaceWith(piece);
  }
}

/**
 * One screen of the site. Its settings are its fields with a `name`: their markup gives the
 * defaults and the allowed values, and the URL holds those that differ from the defaults.
 */
export class View {
  readonly root = make("div", { className: "view" });

  /** Called with the names of the settings that changed; with all of them, the first time. */
  onSettings: (changed: string[]) => void = () => {};
  onLeave: () => void = () => {};

  readonly #fields: Field[];
  readonly #defaults: Map<string, string>;
  #values = new Map<string, string>();
  #publish?: Publish;

  /** The markup must be the site's own. */
  constructor(markup: string) {
    this.root.innerHTML = markup;
    fillSlots(this.root);
    this.#fields = [...this.root.querySelectorAll<Field>("input[name], select[name]")];
    this.#defaults = new Map(this.#fields.map((field) => [field.name, textOf(field)]));
    for (const field of this.#fields) {
      // A slider acts as it moves, but goes to the URL only when it is let go.
      if (field.type === "range") field.addEventListener("input", () => this.#notify());
      field.addEventListener("change", () => this.#take(field));
    }
  }

  part<Type extends Element = HTMLElement>(name: string): Type {
    return find<Type>(this.root, `[data-part="${name}"]`);
  }

  input(name: string): HTMLInputElement {
    return this.part(name);
  }

  /** Shows the button as busy while it acts, and then any failure. */
  onClick(name: string, act: () => unknown, report = this.report): void {
    const button = this.part(name);
    const run = async () => {
      button.ariaDisabled = "true";
      report();
      try {
        await act();
      } finally {
        button.ariaDisabled = null;
      }
    };
    button.addEventListener("click", () => button.ariaDisabled ?? void run().catch(report));
  }

  text(name: string): string {
    return this.#values.get(name) ?? "";
  }

  /** Undefined where the field is empty. */
  number(name: string): number | undefined {
    return this.text(name) === "" ? undefined : Number(this.text(name));
  }

  /** Puts a setting back to its default. */
  unset(name: string): void {
    assign(
      this.#fields.find((field) => field.name === name)!,
      this.#defaults.get(name)!,
    );
    this.commit();
  }

  /** Takes up what the fields now hold, and writes it to the URL. */
  commit(): void {
    this.#notify();
    this.#publish?.([...this.#values].filter(([name, text]) => text !== this.#defaults.get(name)));
  }

  enter(address: URLSearchParams, publish: Publish): void {
    this.#publish = publish;
    for (const field of this.#fields) {
      const text = address.get(field.name);
      if (text === null || !assign(field, text)) assign(field, this.#defaults.get(field.name)!);
      // A setting that a link has changed must be in sight.
      if (textOf(field) !== this.#defaults.get(field.name))
        field.closest("details")?.setAttribute("open", "");
    }
    this.commit();
  }

  /** Shows a failure in the page or, given nothing, takes it away. */
  readonly report = (error?: unknown): void => {
    this.part("alert").textContent = messageOf(error ?? "");
  };

  /** A value that the field does not allow is put back, so that it never seems to be in use. */
  #take(field: Field): void {
    if (field.checkValidity()) {
      this.report();
      return this.commit();
    }
    this.report(`${field.labels?.[0].firstChild?.textContent?.trim()}: ${field.validationMessage}`);
    assign(field, this.text(field.name));
  }

  #notify(): void {
    const changed = this.#fields.filter(
      (field) => field.checkValidity() && textOf(field) !== this.#values.get(field.name),
    );
    for (const field of changed) this.#values.set(field.name, textOf(field));
    // data-when="method=compare" shows an element only under that setting.
    for (const element of this.root.querySelectorAll<HTMLElement>("[data-when]")) {
      const [name, value] = element.dataset.when!.split("=");
      element.hidden = this.text(name) !== value;
    }
    if (changed.length > 0) this.onSettings(changed.map(({ name }) => name));
  }
}
