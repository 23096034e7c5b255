// Shows how a table was read, and takes the visitor's corrections.
import type { Reading, TableOptions } from "driftline";
import { counted } from "../../basics/format";
import { forPage, ROLE_LABELS } from "../../basics/spelling";
import type { Corrections, OwnTable, Role } from "../../lab/request";
import type { Description } from "../../lab/tables";
import { fillList, fillTable, find, make, tableRow } from "../../ui/dom";
import type { View } from "../../ui/view";
import { UNCORRECTED } from "./work";

const MOST_LISTED = 120;

/** Menus are slow to lay out, so each frame gets only this many. */
const ROWS_A_FRAME = 20;

const ROLES = { ...ROLE_LABELS, unused: "Not used" };

/** Only one column can have each of these. */
const SINGLE: Role[] = ["id", "variable", "value"];

function withRole({ roles, ...rest }: Corrections, name: string, role: Role | ""): Corrections {
  const others = roles.filter(
    ([other, its]) => other !== name && !(its === role && SINGLE.includes(its)),
  );
  if (role) others.push([name, role]);
  return { ...rest, roles: others.sort() };
}

function shortened(cell: string): string {
  const room = /^-?\d{1,3}\.\d*$/.test(cell) ? 8 : 26;
  return cell.length > room ? `${cell.slice(0, room - 1)}…` : cell || "–";
}

function sentence({ kind, groups, values, coordinates }: Reading): string {
  const size = counted(groups, kind === "paths" ? "path" : "snapshot");
  return `${size} of ${counted(coordinates.length, "coordinate")}, with ${counted(values, "measured value")}.`;
}

export class ColumnsCard {
  readonly #fields: HTMLInputElement[];
  #corrections = UNCORRECTED;
  #table?: OwnTable;
  #listed = "";

  constructor(
    private readonly view: View,
    private readonly onCorrection: (corrections: Corrections) => void,
  ) {
    this.#fields = [...view.root.querySelectorAll<HTMLInputElement>("[data-option]")];
    for (const field of this.#fields) {
      field.addEventListener("change", () => {
        const given = this.#fields.filter(({ value }) => value.trim() !== "");
        const options = Object.fromEntries(
          given.map(({ dataset, value }) => [dataset.option!, value.trim()]),
        );
        this.#correct({ ...this.#corrections, options });
      });
    }
    view.onClick("undo", () => this.#correct(UNCORRECTED));
    view.onClick("afresh", () => this.#correct({ ...this.#corrections, afresh: true }));
  }

  /** Shows that a table is being read. */
  showBusy(table: OwnTable, corrections: Corrections): void {
    const { view } = this;
    // Another file's columns must not be corrected in place of this one's.
    if (table !== this.#table) this.show({ columns: [] }, corrections);
    this.#table = table;
    this.#corrections = corrections;
    for (const field of this.#fields) {
      field.value = String(corrections.options[field.dataset.option as keyof TableOptions] ?? "");
    }
    view.part("file-name").textContent = table.name;
    view.part("reading").textContent = "Reading…";
    view.part("problem").textContent = "";
    this.#listed = "";
  }

  show({ columns, reading, problem = "" }: Description, corrections: Corrections): void {
    const { view } = this;
    // A training shows each draft, which must not close a menu that the visitor has open.
    const listed = JSON.stringify([columns, reading, problem, corrections]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const { roles, options, afresh } = corrections;
    view.part("undo").hidden = roles.length + Object.keys(options).length === 0 && !afresh;
    view.part("reading").textContent = reading ? sentence(reading) : "";
    view.part("problem").textContent = problem;
    const named = this.#fields.some((field) =>
      problem.includes(`“${field.labels![0].firstChild!.textContent!.trim()}`),
    );
    if (named) view.part<HTMLDetailsElement>("reading-options").open = true;

    const focused = document.activeElement?.ariaLabel;
    const given = new Map(roles);
    const cells = ({ name, sample, role }: Description["columns"][0]) => {
      const automatic =
        role && !given.has(name) ? `Auto: ${{ ...ROLES, label: "Label" }[role]}` : "Automatic";
      const choices = Object.entries({ "": automatic, ...ROLES }).map(([value, label]) =>
        make("option", { value }, label),
      );
      const select = make("select", { ariaLabel: `Role of ${name}` }, ...choices);
      select.value = given.get(name) ?? "";
      select.addEventListener("change", () =>
        this.#correct(withRole(this.#corrections, name, select.value as Role)),
      );
      if (select.ariaLabel === focused) queueMicrotask(() => select.focus());
      return [name, select, sample.map(shortened).join(",  ")];
    };
    fillTable(view.part("columns"), ["Column", "Role", "First values"], []);
    view.part("columns").parentElement!.hidden = columns.length === 0;
    const body = find(view.part("columns"), "tbody");
    const list = (waiting: Description["columns"]) => {
      if (waiting.length === 0 || !view.root.contains(body)) return;
      body.append(...waiting.slice(0, ROWS_A_FRAME).map((column) => tableRow(cells(column))));
      requestAnimationFrame(() => list(waiting.slice(ROWS_A_FRAME)));
    };
    list(columns.slice(0, MOST_LISTED));
    const rest =
      columns.length > MOST_LISTED ? [`The first ${MOST_LISTED} columns are listed.`] : [];
    fillList(view.part("remarks"), [...(reading?.notes ?? []), ...rest].map(forPage));
  }

  /** A large table takes a while to read, so the next correction may come before it is shown. */
  #correct(corrections: Corrections): void {
    this.#corrections = corrections;
    this.onCorrection(corrections);
  }
}
