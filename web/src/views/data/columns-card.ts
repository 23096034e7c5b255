// Shows how a table was read, and turns the visitor's corrections into options.
import type { Reading, TableOptions } from "driftline";
import { counted } from "../../basics/format";
import { forPage, ROLE_LABELS } from "../../basics/spelling";
import type { Description } from "../../lab/tables";
import { fillList, fillTable, make } from "../../ui/dom";
import type { View } from "../../ui/view";

const MOST_LISTED = 120;
const ROLES = { "": "Automatic", ...ROLE_LABELS, unused: "Not used" };
type Role = keyof typeof ROLES;

/** A column of text is known to the reader by its levels, as "name=level". */
function lists(reading: Reading, names: string[]) {
  const source = (name: string) =>
    names.find((column) => column === name) ??
    names.find((column) => name.startsWith(`${column}=`)) ??
    name;
  const covariates = [...new Set(reading.covariates.map(source))];
  return { columns: reading.coordinates, covariates, events: reading.events };
}

function roleOf(name: string, known: TableOptions, rest: Role): Role {
  if (known.time === name || known.time?.split(",").includes(name)) return "time";
  const single = (["id", "variable", "value"] as const).find((role) => known[role] === name);
  const listed = (["columns", "covariates", "events"] as const).find((role) =>
    known[role]?.includes(name),
  );
  return single ?? listed ?? rest;
}

/** The options with one column's role changed. `known` adds what the reader worked out. */
function withRole(
  options: TableOptions,
  known: TableOptions,
  name: string,
  role: Role,
): TableOptions {
  const next = { ...options };
  for (const single of ["id", "time", "variable", "value"] as const) {
    if (role === single) next[single] = name;
    else if (next[single] === name) delete next[single];
  }
  // Another id or time may change what the other columns are, so those are left open.
  const settles = ["columns", "covariates", "events", "unused"].includes(role);
  for (const list of ["columns", "covariates", "events"] as const) {
    const names = (settles ? known : options)[list]?.filter((other) => other !== name);
    next[list] = role === list ? [...(names ?? []), name] : names;
  }
  return next;
}

function shortened(cell: string): string {
  const room = /^-?\d{1,3}\.\d*$/.test(cell) ? 8 : 26;
  return cell.length > room ? `${cell.slice(0, room - 1)}…` : cell || "–";
}

function sentence({ kind, groups, values, coordinates }: Reading): string {
  const size = counted(groups, kind === "paths" ? "path" : "snapshot");
  const measured = values > 0 ? `, with ${counted(values, "measured value")}` : "";
  return `${size} of ${counted(coordinates.length, "coordinate")}${measured}.`;
}

export class ColumnsCard {
  readonly #fields: HTMLInputElement[];
  #options: TableOptions = {};
  /** The options, and what the reader worked out. */
  #known: TableOptions = {};

  constructor(
    private readonly view: View,
    private readonly correct: (options: TableOptions) => void,
  ) {
    this.#fields = [...view.root.querySelectorAll<HTMLInputElement>("[data-option]")];
    for (const field of this.#fields) {
      field.addEventListener("change", () =>
        this.#correct({
          ...this.#options,
          [field.dataset.option!]: field.value.trim() || undefined,
        }),
      );
    }
    view.onClick("undo", () => this.#correct({}));
  }

  /** Shows that a file is being read. With no file, the card is hidden. */
  showBusy(name?: string): void {
    const { view } = this;
    view.part("reading-card").hidden = name === undefined;
    view.part("file-name").textContent = name ?? "";
    view.part("reading").textContent = "Reading…";
    view.part("problem").textContent = "";
  }

  /** Another file's columns and corrections must not be applied to a new one. */
  clear(): void {
    this.show({ columns: [] }, {});
  }

  show({ columns, reading, problem }: Description, given: TableOptions): void {
    const { view } = this;
    this.#options = given;
    for (const field of this.#fields) {
      field.value = String(given[field.dataset.option as keyof TableOptions] ?? "");
    }
    view.part("undo").hidden = Object.values(given).every((value) => value === undefined);
    view.part("reading").textContent = reading ? sentence(reading) : "";
    view.part("problem").textContent = problem ?? "";

    const names = columns.map(({ name }) => name);
    const found = reading && lists(reading, names);
    this.#known = reading ? { ...given, ...found, id: reading.id, time: reading.time } : given;
    // In the long layout, what is measured is named in cells, not in the header.
    const header = new Set(names);
    const variables = Object.values(found ?? {})
      .flat()
      .filter((name) => !header.has(name));
    const listed = [...columns, ...variables.map((name) => ({ name, sample: ["(a variable)"] }))];
    const focused = document.activeElement?.ariaLabel;
    const rows = listed.slice(0, MOST_LISTED).map(({ name, sample }) => {
      const choices = Object.entries(ROLES).map(([value, label]) =>
        make("option", { value }, label),
      );
      const select = make("select", { ariaLabel: `Role of ${name}` }, ...choices);
      select.value = roleOf(name, this.#known, reading && variables.length === 0 ? "unused" : "");
      select.addEventListener("change", () =>
        this.#correct(withRole(this.#options, this.#known, name, select.value as Role)),
      );
      if (select.ariaLabel === focused) queueMicrotask(() => select.focus());
      return [name, select, sample.map(shortened).join(",  ")];
    });
    fillTable(view.part("columns"), ["Column", "Role", "First values"], rows);
    view.part("columns").parentElement!.hidden = rows.length === 0;
    const rest =
      listed.length > MOST_LISTED ? [`The first ${MOST_LISTED} columns are listed.`] : [];
    fillList(view.part("remarks"), [...(reading?.notes ?? []), ...rest].map(forPage));
  }

  /** A large table takes a while to read, so the next correction may come before it is shown. */
  #correct(options: TableOptions): void {
    this.#options = options;
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    this.#known = { ...this.#known, ...Object.fromEntries(given) };
    this.correct(options);
  }
}
