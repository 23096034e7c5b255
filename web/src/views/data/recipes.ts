// The JavaScript and the shell commands that do what the page did.
import type { Options, TableOptions } from "driftline";

export interface Job {
  file: string;
  reading: TableOptions;
  /** The model was fitted with these. Without it, the downloaded model is used. */
  training?: Options;
}

type Recipe = Job & { times: string; until?: string };
type Entry = [name: string, value: unknown];

const MODEL_FILE = "model.safetensors";

/** The table's options that a forecast takes from the model. */
const REMEMBERED = ["kind", "columns", "covariates", "events"];

const given = (object: object): Entry[] =>
  Object.entries(object).filter(([, value]) => value !== undefined);

function literal(object: object): string {
  const fields = given(object).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return `{ ${fields.join(", ")} }`;
}

export function script({ file, reading, training, times, until }: Recipe): string {
  const source = training
    ? `fit(data, ${literal(training)})`
    : `load(await readFile("${MODEL_FILE}"))`;
  return `import { readFile } from "node:fs/promises";
import { ${training ? "fit" : "load"} } from "driftline";

const data = await readFile(${JSON.stringify(file)});
const model = await ${source};
const ahead = await model.forecast(data, ${literal({ ...reading, times, until })});
console.log(await ahead.toCsv());`;
}

/** Names come from the visitor's file, so anything unusual is quoted for a POSIX shell. */
const word = (text: string) =>
  /^[\w.,:=/-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

const setting = ([name, value]: Entry) => `--set ${word(`${name}=${String(value)}`)}`;

const flag = ([name, value]: Entry) =>
  word(`--${name.replace(/[A-Z]/, "-$&").toLowerCase()}=${String(value)}`);

function fitCommands(path: string, training: Options): string[] {
  const fit = `driftline fit ${path} --out ${MODEL_FILE}`;
  // A name that holds a comma can only be given in JSON.
  const names = Object.values(training).filter(Array.isArray).flat();
  if (!names.some((name) => String(name).includes(","))) {
    return [[fit, ...given(training).map(setting)].join(" ")];
  }
  return [`printf %s ${word(JSON.stringify(training))} |`, `  ${fit} --options /dev/stdin`];
}

export function command({ file, reading, training, times, until }: Recipe): string {
  const path = word(file.startsWith("-") ? `./${file}` : file);
  const flags = given({ ...reading, times, until }).filter(([name]) => !REMEMBERED.includes(name));
  const forecast = `driftline forecast ${MODEL_FILE} ${path} --out forecast.csv`;
  const fit = training ? fitCommands(path, training) : [];
  return [...fit, [forecast, ...flags.map(flag)].join(" ")].join("\n");
}
