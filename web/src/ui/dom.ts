export function find<Type extends Element = HTMLElement>(root: ParentNode, selector: string): Type {
  const element = root.querySelector<Type>(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** An element whose string children are always text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The first cell heads the row. */
export const tableRow = ([first, ...rest]: (Node | string)[]) =>
  make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((cell) => make("td", {}, cell)));

export function fillTable(table: HTMLElement, head: string[], rows: (Node | string)[][]): void {
  const heads = head.map((text) => make("th", { scope: "col" }, text));
  table.replaceChildren(
    make("thead", {}, make("tr", {}, ...heads)),
    make("tbody", {}, ...rows.map(tableRow)),
  );
}

export function fillList(list: HTMLElement, items: readonly string[]): void {
  list.replaceChildren(...items.map((item) => make("li", {}, item)));
}

export function download(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Gives a menu these choices, and keeps the chosen one if it is among them. */
export function fillSelect(
  select: HTMLSelectElement,
  values: readonly string[],
  usual = values[0],
  blank = "",
): void {
  const chosen = select.length > 0 && values.includes(select.value) ? select.value : usual;
  select.replaceChildren(...values.map((value) => make("option", { value }, value || blank)));
  select.value = chosen;
}
