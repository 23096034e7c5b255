// Errors and notes name the library's options. On the page, each is called by its control.
import { spellOptions } from "driftline";

/** The options that are set by giving a column a role. */
export const ROLE_LABELS = {
  id: "Subject id",
  time: "Time",
  columns: "Forecast",
  covariates: "Covariate",
  events: "Event",
  variable: "Variable name",
  value: "Value",
};

const FIELD_LABELS: Record<string, string> = {
  kind: "Rows are",
  missing: "Codes for missing",
  real: "Far-out but real",
  dateOrder: "Dates",
  decimal: "Decimal mark",
  header: "Line of names",
  timeFormat: "Time format",
  encoding: "Encoding",
  until: "Using data until",
  horizon: "Horizon",
};

/** The choices whose label is not just their value. */
const CHOICE_LABELS = new Map([
  ["paths", "Tracked paths"],
  ["day-first", "Day first"],
  ["month-first", "Month first"],
]);

export const forPage = (message: string) =>
  spellOptions(message, (name, value) => {
    if (Object.hasOwn(ROLE_LABELS, name)) {
      const role = `the role “${ROLE_LABELS[name as keyof typeof ROLE_LABELS]}”`;
      return value ? `${role} to ${value}` : role;
    }
    const label = Object.hasOwn(FIELD_LABELS, name) ? FIELD_LABELS[name] : name;
    return value ? `“${label}: ${CHOICE_LABELS.get(value) ?? value}”` : `“${label}”`;
  });
