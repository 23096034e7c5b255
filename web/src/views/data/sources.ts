// The ways in which a table or a model comes into the page.
import { readWorkbook } from "../../lab";
import type { OwnTable } from "../../lab/request";
import { fillSelect, make } from "../../ui/dom";
import type { View } from "../../ui/view";
import { isSample, SAMPLES, sampleTable } from "./samples";

interface Takers {
  table(table: OwnTable): void;
  model(file: File): Promise<void>;
}

/** Laying out a longer text in the box would freeze the page, so such a paste is read directly. */
const LONGEST_SHOWN_PASTE = 20_000;

const JSON_START = /^\s*(\{\s*"|\[\s*[[{])/;

async function sheetOf(contents: Blob, name: string, wanted?: string): Promise<OwnTable> {
  const { csv, sheet, sheets } = await readWorkbook(contents, wanted);
  return {
    id: Math.random(),
    name,
    contents: csv,
    madeHere: true,
    workbook: { contents, sheet, sheets },
  };
}

async function tableOf(file: File): Promise<OwnTable> {
  // A copy, since a picked file can no longer be read once it changes on disk.
  const contents = await new Response(file.stream()).blob();
  if (/\.xls[xm]$/i.test(file.name)) return sheetOf(contents, file.name);
  if (JSON_START.test(await contents.slice(0, 200).text())) {
    throw new Error(`${file.name} is JSON, not a table. Save it as CSV or as an Excel workbook.`);
  }
  return { id: Math.random(), name: file.name, contents };
}

export class Sources {
  #table?: OwnTable;
  /** Tables are taken in the order that they were given in, however long each takes to copy. */
  #queue: Promise<unknown>;

  /** Nothing is taken before `ready`. */
  constructor(
    private readonly view: View,
    take: Takers,
    ready: Promise<unknown>,
  ) {
    this.#queue = ready;
    const inTurn = (act: () => unknown) =>
      void (this.#queue = this.#queue.then(act).catch(view.report));
    const takeTable = (table: () => OwnTable | Promise<OwnTable>) =>
      inTurn(async () => take.table(await table()));
    const takeFile = (file: File) =>
      /\.safetensors$/i.test(file.name)
        ? inTurn(() => take.model(file))
        : takeTable(() => tableOf(file));

    const input = view.input("file");
    view.part("pick").addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      [...(input.files ?? [])].forEach(takeFile);
      input.value = ""; // so that the same file can be picked again
    });

    const zone = view.part("drop");
    view.root.addEventListener("dragover", () => zone.classList.add("over"));
    view.root.addEventListener("dragleave", () => zone.classList.remove("over"));
    view.root.addEventListener("drop", ({ dataTransfer }) => {
      zone.classList.remove("over");
      [...(dataTransfer?.files ?? [])].forEach(takeFile);
    });

    const pasted = view.input("pasted");
    const takeText = (text: string) =>
      takeTable(() => ({
        id: Math.random(),
        name: "Pasted table",
        contents: new Blob([text]),
        madeHere: true,
      }));
    view
      .part("paste")
      .addEventListener("click", () => this.#showBox(Boolean(view.part("paste-box").hidden)));
    view.part("use-pasted").addEventListener("click", () => takeText(pasted.value));
    pasted.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      if (text.length < LONGEST_SHOWN_PASTE) return;
      event.preventDefault();
      takeText(text);
    });

    const samples = view.input("samples");
    samples.append(
      ...SAMPLES.map(({ label }, index) => make("option", { value: String(index) }, label)),
    );
    samples.addEventListener("change", () => {
      const { value } = samples;
      if (value) takeTable(() => sampleTable(Number(value)));
    });
    view.part("sheet").addEventListener("change", () => {
      const [{ name, workbook }, sheet] = [this.#table!, view.input("sheet").value];
      takeTable(() => sheetOf(workbook!.contents, name, sheet));
    });
  }

  /** Sets the menus of examples and of sheets to this table. */
  show(table: OwnTable): void {
    this.#table = table;
    this.view.input("samples").value = isSample(table) ? String(-1 - table.id) : "";
    const { sheets = [], sheet = "" } = table.workbook ?? {};
    const select = this.view.part<HTMLSelectElement>("sheet");
    fillSelect(select, sheets);
    Object.assign(select, { value: sheet, hidden: sheets.length < 2 });
  }

  clear(): void {
    this.view.input("pasted").value = "";
    this.#showBox(false);
  }

  #showBox(shown: boolean): void {
    this.view.part("paste-box").hidden = !shown;
    this.view.part("paste").ariaExpanded = String(shown);
    if (shown) this.view.part("pasted").focus();
  }
}
