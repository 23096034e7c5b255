// Errors and notes name options in backticks, as `dateOrder` or `dateOrder: "day-first"`.

/** @internal The core writes `date_order=day-first`, and this spells it as JavaScript does. */
export function fromCore(message: string): string {
  return message.replace(/`([a-z_]+)(?:=([^`]*))?`/g, (_, field: string, value?: string) => {
    const name = field.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    if (!value) return `\`${name}\``;
    const isLiteral = /^(".*"|true|false|-?[\d.]+)$/.test(value);
    return `\`${name}: ${isLiteral ? value : JSON.stringify(value)}\``;
  });
}

/** @internal Parses a report of the core, and spells the options in its notes. */
export function parseReport<Report>(json: string): Report {
  return JSON.parse(json, (key, value: unknown) =>
    key === "notes" ? (value as string[]).map(fromCore) : value,
  ) as Report;
}

/** Replaces each option that an error or a note names, for example by the label of a control. */
export function spellOptions(
  message: string,
  spell: (name: string, value?: string) => string,
): string {
  return message.replace(/`([a-z]\w*)(?:: ([^`]*))?`/g, (_, name: string, value?: string) =>
    spell(name, value?.replace(/^"(.*)"$/, "$1")),
  );
}
