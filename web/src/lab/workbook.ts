// The worker that turns a sheet of an Excel workbook into CSV, for the one reader of tables.
import { expose } from "comlink";
import readExcelFile from "read-excel-file/web-worker";
import { csvLine } from "../basics/csv";

/** A spreadsheet holds a time of day as a moment of the day from which it counts. */
const FIRST_DAY = Date.UTC(1900, 0, 1);
const DAY_ZERO = Date.UTC(1899, 11, 30);

/** Returns the function that writes a column's dates, all in the shortest form that suits them. */
function dateWriter(dates: Date[]): (date: Date) => string {
  const iso = (date: Date) => date.toISOString().replace("T", " ");
  const exact = dates.some((date) => date.getUTCMilliseconds() !== 0);
  if (dates.every((date) => Number(date) < FIRST_DAY)) {
    const hours = (date: Date) => String(Math.floor((Number(date) - DAY_ZERO) / 3_600_000));
    return (date) => hours(date).padStart(2, "0") + iso(date).slice(13, exact ? 23 : 19);
  }
  const wholeDays = dates.every((date) => Number(date) % 86_400_000 === 0);
  return (date) => iso(date).slice(0, wholeDays ? 10 : exact ? 23 : 19);
}

function toCsv(rows: unknown[][]): Blob {
  // Serial dates are fractions of a day, which fall a hair short of the second that they mean.
  const cells = rows.map((row) =>
    row.map((cell) => (cell instanceof Date ? new Date(10 * Math.round(Number(cell) / 10)) : cell)),
  );
  const writers = cells[0].map((_, column) =>
    dateWriter(cells.map((row) => row[column]).filter((cell) => cell instanceof Date)),
  );
  const text = (cell: unknown, column: number) =>
    cell instanceof Date ? writers[column](cell) : String((cell as string | null) ?? "");
  return new Blob(cells.map((row) => csvLine(row.map(text))));
}

/** With no name, it takes the first sheet that has rows under a header. */
async function readSheet(file: Blob, name?: string) {
  const all = await readExcelFile(file).catch((cause: unknown) => {
    throw new Error("This file cannot be opened as an Excel workbook. Save it as .xlsx or CSV.", {
      cause,
    });
  });
  const filled = all.filter(({ data }) => data.length > 1);
  const chosen = filled.find(({ sheet }) => sheet === name) ?? filled.at(0);
  if (!chosen) throw new Error("No sheet of this workbook holds a table.");
  return { csv: toCsv(chosen.data), sheet: chosen.sheet, sheets: filled.map(({ sheet }) => sheet) };
}

export type ReadSheet = typeof readSheet;
expose(readSheet);
