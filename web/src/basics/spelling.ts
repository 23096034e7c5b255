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
  until: "Hide data after",
  times: "At the times",
  ahead: "Look ahead",
  level: "Band",
  label: "Colour by",
  horizon: "Horizon",
  model: "Model",
  effort: "Effort",
  seed: "Seed",
  steps: "Training steps",
  drift: "Drift",
};

/** The choices whose label is not just their value. */
const CHOICE_LABELS = new Map([
  ["paths", "Tracked paths"],
  ["snapshots", "Snapshots"],
  ["point", "Point"],
  ["comma", "Comma"],
  ["auto", "Automatic"],
  ["linear", "Linear"],
  ["jump-ode", "Jump ODE"],
  ["sde", "Equation"],
  ["day-first", "Day first"],
  ["month-first", "Month first"],
]);

export const forPage = (message: string) =>
  spellOptions(message, (name, value) => {
    if (Object.hasOwn(ROLE_LABELS, name)) {
      const role = `the role “${ROLE_LABELS[name as keyof typeof ROLE_LABELS]}”`;
      return value ? `${role} to ${value}` : role;
    }
    if (!Object.hasOwn(FIELD_LABELS, name)) {
      return `the command line’s option “${name}${value ? `=${value}` : ""}”`;
    }
    const label = FIELD_LABELS[name];
    return value ? `“${label}: ${CHOICE_LABELS.get(value) ?? value}”` : `“${label}”`;
  });
