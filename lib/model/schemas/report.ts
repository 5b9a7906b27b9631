// A monitored table's runs and definitions, as ingest takes them.
import { normaliseName } from "@/lib/model/names";
import type { CheckResult, CheckTraits, Definition, Run } from "@/lib/model/report";
import { isoTime } from "@/lib/model/time";
import { BLIND_LOOK } from "./look-version";
import type { TableState } from "./state";
import { COLUMNS, EXISTS, ROW_COUNT } from "./vocabulary";

export interface Place {
  connection: string;
  schema: string;
  table: string;
  dataset: string;
  /** Ends the names of the connection's other datasets. */
  suffix: string;
}

/** What becomes of a table. Without a state it is no longer monitored. */
export interface Step {
  state?: TableState;
  runs: Run[];
  definitions: Definition[];
}

const CHECKS: CheckTraits[] = [
  { name: EXISTS, description: "Its connection answers, and the catalog lists it." },
  { name: ROW_COUNT, description: "Its rows can be counted, for the completeness monitor to judge." },
  { name: COLUMNS, kind: "consistency", description: "No column has been dropped or has changed its type." },
];

export function lookRun({ dataset, connection }: Place, at: number, checks: CheckResult[], label = "look"): Run {
  return { dataset, id: `${connection} ${label} ${isoTime(at)}`, at, mode: "audit", dataVersion: BLIND_LOOK, checks };
}

/** Each table is a scope, so that one which comes or goes costs nothing for the rest. */
function scopeOf({ connection, schema, table }: Place, at: number): Definition {
  return { scope: `table:${connection}:${schema}.${table}`, at, completeSince: at };
}

export function declare(place: Place, { description, sources, statuses }: TableState, at: number): Definition {
  const { dataset, suffix } = place;
  return {
    ...scopeOf(place, at),
    datasets: [{ name: dataset, description }],
    checks: CHECKS.filter(({ name }) => name in statuses).map((check) => ({ ...check, dataset })),
    edges: sources?.names.map((name) => ({ from: normaliseName(name) + suffix, to: dataset })),
  };
}

/** The run tells the monitors that nobody is looking, so that they do not take the silence for staleness. */
function lastWord(place: Place, { statuses }: TableState, message: string, at: number): Run[] {
  if (!(EXISTS in statuses)) return [];
  return [lookRun(place, at, [{ name: EXISTS, status: "warn", message }], "end")];
}

/** Its checks are retired, and so is its dataset unless another source knows it. */
export function retireTable(place: Place, before: TableState, why: string, at: number): Step {
  return { runs: lastWord(place, before, why, at), definitions: [scopeOf(place, at)] };
}

/** Its dataset and lineage stay. Its checks are retired, since nobody could say how they stand. */
export function pauseTable(place: Place, before: TableState, at: number): Step {
  if (!(EXISTS in before.statuses)) return { state: before, runs: [], definitions: [] };
  const state = { ...before, busySince: undefined, statuses: {} };
  return {
    state,
    runs: lastWord(place, before, "Monitoring was paused.", at),
    definitions: [declare(place, state, at)],
  };
}
