import { toWire, type Data } from "./data.js";
import type { ForecastOptions, SimulateOptions, Times } from "./options.js";
import type { SystemInfo } from "./reports.js";
import { engine, withHelpers } from "./runtime.js";
import { Table } from "./table.js";
import { toJson, toOptionalTimes, toWireTimes } from "./wire.js";

/** The systems that `simulate` knows. */
export async function systems(): Promise<SystemInfo[]> {
  return JSON.parse((await engine()).call("systems")) as SystemInfo[];
}

export async function simulate(system: string, options?: SimulateOptions): Promise<Table> {
  const { times, ...rest } = options ?? {};
  const given = toOptionalTimes(times);
  return withHelpers(
    rest.threads ?? 1,
    (core) => new Table(core.call("simulate", String(system), given, toJson(rest))),
  );
}

/** The exact conditional mean of each path of `data`, laid out as a forecast is. */
export async function truth(
  system: string,
  data: Data,
  options: { times: Times } & Pick<ForecastOptions, "until" | "encoding">,
): Promise<Table> {
  const { times, ...rest } = options ?? {};
  const [wire, core] = await Promise.all([toWire(data, options), engine()]);
  return new Table(core.call("truth", String(system), wire, toWireTimes(times), toJson(rest)));
}
