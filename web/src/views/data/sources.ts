// The ways in which a table or a model comes into the page.
import type { TableOptions } from "driftline";
import { make } from "../../ui/dom";
import type { View } from "../../ui/view";
import { SAMPLES } from "./samples";

interface Takers {
  table(file: File, options?: TableOptions): void;
  model(file: File): Promise<void>;
}

export function watchSources(view: View, take: Takers): void {
  const on = (name: string, type: string, act: (event: Event) => unknown) =>
    view
      .part(name)
      .addEventListener(type, (event) => void Promise.resolve(act(event)).catch(view.report));
  const takeAny = (file: File) =>
    file.name.endsWith(".safetensors") ? take.model(file) : take.table(file);

  const pickers = [
    ["pick", "file", takeAny],
    ["pick-model", "model-file", (file: File) => take.model(file)],
  ] as const;
  for (const [button, name, taker] of pickers) {
    const input = view.part<HTMLInputElement>(name);
    on(button, "click", () => input.click());
    on(name, "change", () => {
      const file = input.files?.[0];
      input.value = ""; // so that the same file can be picked again
      return file && taker(file);
    });
  }

  const zone = view.part("drop");
  view.root.addEventListener("dragover", () => zone.classList.add("over"));
  view.root.addEventListener("dragleave", () => zone.classList.remove("over"));
  view.root.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("over");
    const files = [...(dataTransfer?.files ?? [])];
    files
      .reduce((last, file) => last.then(() => takeAny(file)), Promise.resolve())
      .catch(view.report);
  });

  // Laying out a long table in the text box would freeze the page, so a paste is read directly.
  const pasted = view.part<HTMLTextAreaElement>("pasted");
  const takeText = (text: string) => take.table(new File([text], "pasted.csv"));
  on("use-pasted", "click", () => takeText(pasted.value));
  on("pasted", "paste", (event) => {
    const text = (event as ClipboardEvent).clipboardData?.getData("text") ?? "";
    if (text.length < 20_000) return;
    event.preventDefault();
    return takeText(text);
  });

  for (const { label, name, text, options } of SAMPLES) {
    const button = view.part("samples").appendChild(make("button", { type: "button" }, label));
    const open = async () => take.table(new File([await text()], name), options);
    button.addEventListener("click", () => void open().catch(view.report));
  }
}
