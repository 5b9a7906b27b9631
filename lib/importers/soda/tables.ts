// Which tables a scan was about. Soda 3 leaves a check that crashed out of `checks`, so its queries and metrics are read too.
import { type Subject, subjectOf } from "@/lib/importers/audits/subject";
import { LooseCount } from "@/lib/importers/foreign-text";
import { entryOf } from "@/lib/model/collections";
import type { Check, Scan } from "./schema";

export interface ScannedTable {
  subject: Subject;
  checks: Check[];
  total?: number;
  /** A query of it failed, or a metric got no value and its check is missing. */
  lostChecks?: boolean;
}

/** `metric-[scan-]source-table[-filter][-column]-name[-hash]`, from the table on. A name with a dash must be quoted. */
function partsOfMetric(
  { definitionName, defaultDataSource }: Scan,
  identity = "",
): [table: string, rest: string] | undefined {
  const prefix = `metric-${definitionName ? `${definitionName}-` : ""}${defaultDataSource}-`;
  const [, table, rest] =
    (identity.startsWith(prefix) && /^("[^"]+"|`[^`]+`|[^-]+)-(.+)$/.exec(identity.slice(prefix.length))) || [];
  return table && rest ? [table, rest] : undefined;
}

export function tablesOf(scan: Scan): { tables: ScannedTable[]; tableless: Check[] } {
  const tables = new Map<string, ScannedTable>();
  const tableAt = (parts: (string | undefined)[], source = scan.defaultDataSource): ScannedTable | undefined => {
    const subject = subjectOf(parts, source);
    return subject && entryOf(tables, subject.name, () => ({ subject, checks: [] }));
  };
  const tableless: Check[] = [];
  for (const check of scan.checks) {
    const table = check.table ? tableAt([...(check.datasetPrefix ?? []), check.table], check.dataSource) : undefined;
    (table?.checks ?? tableless).push(check);
    // A contract's own filter narrows what Soda 4 calls the dataset.
    if (table && !/^filter:/m.test(check.definition ?? "")) table.total ??= check.diagnostics?.v4?.datasetRowsTested;
  }
  if (scan.contract && scan.checks.length === 0) tableAt(scan.definitionName?.split("/").slice(1) ?? []);
  for (const { table, dataSource, exception } of scan.queries) {
    const failed = exception ? tableAt([table], dataSource) : undefined;
    if (failed) failed.lostChecks = true;
  }
  const used = new Set(scan.checks.flatMap(({ metrics }) => metrics ?? []));
  for (const { identity, metricName = "", value } of scan.metrics) {
    const [name, rest] = partsOfMetric(scan, identity) ?? [];
    if (!rest?.includes(metricName)) continue;
    const isLost = value == null && !used.has(identity ?? "");
    const known = tables.get(subjectOf([name], scan.defaultDataSource)?.name ?? "");
    // An unquoted dash may have cut the name short, so a metric alone names a table only when all else is lost.
    const table = known ?? (scan.checks.length === 0 ? tableAt([name]) : undefined);
    if (table && isLost) table.lostChecks = true;
    if (table && rest === "row_count") table.total = LooseCount.parse(value);
  }
  return { tables: [...tables.values()], tableless };
}
