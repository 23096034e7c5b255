// The JavaScript and the shell commands that do what the page did.
import type { Options } from "driftline";

export interface Recipe {
  file: string;
  options: Options;
  times: string;
  until?: string;
}

const FLAGS = ["id", "time", "columns", "covariates", "events", "missing", "seed"];

/** Names come from the visitor's file, so anything unusual is quoted for a POSIX shell. */
const word = (text: string) =>
  /^[\w.,:=/-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

function literal(object: object): string {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  return `{ ${fields.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", ")} }`;
}

export function script({ file, options, times, until }: Recipe): string {
  return `import { readFile } from "node:fs/promises";
import { fit } from "driftline";

const data = await readFile(${JSON.stringify(file)});
const options = ${literal(options)};
const model = await fit(data, options);
const request = ${literal({ times, until })};
const ahead = await model.forecast(data, { ...options, ...request });
console.log(await ahead.toCsv());`;
}

export function command({ file, options, times, until }: Recipe): string {
  const path = word(file.startsWith("-") ? `./${file}` : file);
  const flag = ([name, value]: [string, unknown]) => {
    const text = String(value);
    const isFlag = FLAGS.includes(name) && text !== "";
    return isFlag ? word(`--${name}=${text}`) : `--set ${word(`${name}=${text}`)}`;
  };
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  // A model remembers its columns, but not how to settle these two.
  const spelling = given.filter(([name]) => name === "dateOrder" || name === "decimal");
  const request = [`--times=${times}`, ...(until ? [`--until=${until}`] : [])].map(word);
  return [
    ["driftline fit", path, "--out model.safetensors", ...given.map(flag)],
    [
      "driftline forecast model.safetensors",
      path,
      "--out forecast.csv",
      ...request,
      ...spelling.map(flag),
    ],
  ]
    .map((words) => words.join(" "))
    .join("\n");
}
