// The JavaScript and the shell commands that answer a request as the page did.
import type { Options, TableOptions } from "driftline";
import { isTrainedOn, retrains, type Request } from "../../lab/request";

type Entry = [name: string, value: unknown];

export const MODEL_FILE = "model.safetensors";
export const TABLE_FILE = "table.csv";

const given = (object: object): Entry[] =>
  Object.entries(object).filter(([, value]) => value !== undefined);

function literal(object: object): string {
  const fields = given(object).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return fields.length > 0 ? `, { ${fields.join(", ")} }` : "";
}

function script(request: Request, file: string, options: object): string {
  const call =
    request.job === "test"
      ? `const { rows: result } = await ${retrains(request) ? "crossValidate" : "model.evaluate"}(data${literal({ ...options, rows: true })});`
      : `const result = await model.${request.job}(data${literal(options)});`;
  return [
    `import { readFile } from "node:fs/promises";`,
    `import { ${retrains(request) ? "crossValidate" : "load"} } from "driftline";\n`,
    `const data = await readFile(${JSON.stringify(file)});`,
    ...(retrains(request) ? [] : [`const model = await load(await readFile("${MODEL_FILE}"));`]),
    call,
    "console.log(await result.toCsv());",
  ].join("\n");
}

/** Names come from the visitor's file, so anything unusual is quoted for a POSIX shell. */
const word = (text: string) =>
  /^[\w.,:=/-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

const setting = ([name, value]: Entry) => `--set ${word(`${name}=${String(value)}`)}`;

const flag = ([name, value]: Entry) =>
  word(`--${name.replace(/[A-Z]/, "-$&").toLowerCase()}=${String(value)}`);

function trainingCommand(start: string, training: Options): string {
  // A name that holds a comma can only be given in JSON.
  const names = Object.values(training).filter(Array.isArray).flat();
  if (!names.some((name) => String(name).includes(","))) {
    return [start, ...given(training).map(setting)].join(" ");
  }
  return `printf %s ${word(JSON.stringify(training))} |\n  ${start} --options /dev/stdin`;
}

/** `madeHere` says that they read the page's own copy of the table. */
export function recipes(request: Request, madeHere: boolean, reading: TableOptions) {
  const { job, model, source, plan } = request;
  const file = madeHere ? TABLE_FILE : source.table.name;
  const path = word(file.startsWith("-") ? `./${file}` : file);
  const training = isTrainedOn(model, source) ? model!.origin!.options : undefined;
  if (retrains(request)) {
    const command = trainingCommand(`driftline cross-validate ${path} --rows test.csv`, training!);
    return { script: script(request, file, training!), command, refit: "" };
  }
  const options = { ...reading, ...request.options };
  const start =
    job === "test"
      ? `driftline evaluate ${MODEL_FILE} ${path} --rows test.csv`
      : `driftline ${job} ${MODEL_FILE} ${path} --out ${job}.csv`;
  const canRefit = training && plan.length === 0;
  return {
    script: script(request, file, options),
    command: [start, ...given(options).map(flag)].join(" "),
    refit: canRefit ? trainingCommand(`driftline fit ${path} --out new.safetensors`, training) : "",
  };
}
