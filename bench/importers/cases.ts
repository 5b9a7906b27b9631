import { csvOf, dbtManifest, dbtResults, lineageEvents, runRecords } from "./files";
import { continuousUpdate, jsonLines, lineageRows, monitoringRows, triggeredUpdates } from "./lakehouse";
import { TABLE_CASES } from "./quarantine-tables";
import { TOOL_CASES } from "./tools";

export interface ImportCase {
  name: string;
  /** Records at full size. */
  records: number;
  write(records: number): Iterable<string>;
  /** A file that has to be imported first. It is not timed. */
  before?(records: number): Iterable<string>;
  flags?: string[];
}

export const CASES: ImportCase[] = [
  { name: "dbt manifest", records: 27_000, write: dbtManifest },
  { name: "dbt results", records: 27_000, write: dbtResults, before: dbtManifest },
  { name: "Lakeflow, continuous", records: 1_000_000, write: (count) => jsonLines(continuousUpdate(count)) },
  { name: "Lakeflow, triggered", records: 100_000, write: (count) => jsonLines(triggeredUpdates(count)) },
  { name: "Lakeflow, CSV", records: 100_000, write: (count) => csvOf(continuousUpdate(count)) },
  { name: "OpenLineage", records: 1_000_000, write: (count) => jsonLines(lineageEvents(count)) },
  { name: "run records", records: 50_000, write: (count) => jsonLines(runRecords(count)) },
  { name: "table lineage", records: 1_000_000, write: (count) => jsonLines(lineageRows(count)) },
  { name: "column lineage", records: 500_000, write: (count) => jsonLines(lineageRows(count, true)) },
  { name: "monitoring results", records: 50_000, write: (count) => jsonLines(monitoringRows(count)) },
  ...TOOL_CASES,
  ...TABLE_CASES,
];
