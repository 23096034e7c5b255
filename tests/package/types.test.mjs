// The core declares each option once. This holds the package's hand-written types to that.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { root } from "../../scripts/tools.mjs";

const declared = JSON.parse(execFileSync(join(root, "build/native/print_declarations")));
const file = join(root, "wasm/src/options.ts");
const program = ts.createProgram([file], { strict: true, types: [], lib: ["lib.es2022.d.ts"] });
const checker = program.getTypeChecker();
const types = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));

const ITEMS = {
  text: ["string"],
  number: ["number"],
  boolean: ["false", "true"],
  duration: ["number", "string"],
  time: ["Date", "number", "string"],
  times: ["Date", "number", "string"],
};

/** Splits a type into the kinds of single value that it takes, and whether it takes a list. */
function shapeOf(type) {
  const parts = (union) => (union.isUnion() ? union.types : [union]);
  const itemOf = (part) => part.flags & ts.TypeFlags.Object && part.getNumberIndexType();
  const choices = parts(checker.getNonNullableType(type));
  const items = choices.flatMap((part) => parts(itemOf(part) || part));
  const names = new Set(items.map((item) => checker.typeToString(item)));
  return { items: [...names].sort(), list: choices.some(itemOf) };
}

test.each(Object.keys(declared))("%s has the core's fields and types", (name) => {
  const wanted = {};
  for (const [field, { type, list }] of Object.entries(declared[name])) {
    const items = Array.isArray(type) ? type.map((choice) => `"${choice}"`).sort() : ITEMS[type];
    const key = field.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    wanted[key] = { items, list: list || type === "times" };
  }
  if (wanted.missing) wanted.missing.items = ["number", "string"]; // A code may be a number.
  if (wanted.ahead) wanted.ahead.items = ["number", "string"]; // A lead is never a date.

  // One request of the core serves both forecasts and samples.
  const names = name === "ForecastOptions" ? [name, "SampleOptions"] : [name];
  const fields = types
    .filter((type) => names.includes(type.name))
    .flatMap((symbol) => checker.getDeclaredTypeOfSymbol(symbol).getProperties());
  const found = fields.map((field) => [field.name, shapeOf(checker.getTypeOfSymbol(field))]);
  expect(Object.fromEntries(found)).toEqual(wanted);
});
