import { numberNamesakes } from "@/lib/importers/audits/names";
import { type Audit, batchOfAudits, describeAudits } from "@/lib/importers/audits/record";
import { refuseOneNameForMany, type Subject, subjectOf } from "@/lib/importers/audits/subject";
import { uniqueBy } from "@/lib/importers/collections";
import { type JsonDocument, recordsIn } from "@/lib/importers/documents";
import { digest } from "@/lib/importers/foreign-text";
import { type Format, type ImportContext, SkipTally } from "@/lib/importers/format";
import { needsHints } from "@/lib/importers/hints";
import { groupBy } from "@/lib/model/collections";
import { parseOrExplain } from "@/lib/model/errors";
import type { CheckResult, Lookup, ParsedInput } from "@/lib/model/report";
import { defineCheck } from "./checks";
import { Scan } from "./schema";
import { type ScannedTable, tablesOf } from "./tables";
import { troubleIn } from "./trouble";

/** The name that its user gave it, if any. A contract's is that of its dataset. */
function nameOf({ definitionName }: Scan): string | undefined {
  return definitionName === "Soda Core CLI" ? undefined : definitionName;
}

function lookupKey(scan: Scan): string {
  return `soda:${digest(JSON.stringify([scan.defaultDataSource, nameOf(scan)]))}`;
}

/** The scan's tables, under the names that they are stored by. */
function placeTables(scan: Scan, dataset: string | undefined, notes: Set<string>): ScannedTable[] {
  const { tables, tableless } = tablesOf(scan);
  if (dataset && tables.length <= 1) {
    const checks = [...(tables[0]?.checks ?? []), ...tableless];
    return [{ ...tables[0], subject: { name: dataset }, checks }];
  }
  if (tableless.length === 0) {
    if (dataset) throw refuseOneNameForMany(tables.map(({ subject }) => subject.shortName ?? subject.name));
    return tables;
  }
  const subject = subjectOf([dataset ?? scan.defaultDataSource], undefined);
  if (!subject) throw needsHints(["dataset"], "some of its checks name no table");
  if (!dataset) notes.add(`Checks that name no table are under ${subject.name}, their data source.`);
  const same = tables.find((table) => [table.subject.name, table.subject.shortName].includes(subject.name));
  if (!same) return [...tables, { subject, checks: tableless }];
  return tables.map((table) => (table === same ? { ...same, checks: [...same.checks, ...tableless] } : table));
}

function auditOf(scan: Scan, { subject, checks: own, total }: ScannedTable, trouble: string | undefined): Audit {
  const defined = own.map((check) => ({ ...defineCheck(check, total), file: check.location?.filePath ?? "" }));
  const files = new Map<string, string>(defined.map(({ check, file }) => [check.name, file]));
  const checks = numberNamesakes(defined);
  const fileOf = ({ name }: CheckResult): string => files.get(name) ?? files.get(name.replace(/ #\d+$/, "")) ?? "";
  const name = nameOf(scan);
  // Scans without a name cannot be told apart, so none of them retires another's checks.
  const lists = name && !trouble ? [...groupBy(checks, fileOf)] : [];
  return {
    subject,
    at: scan.scanStartTimestamp,
    title: scan.contract ? "contract verification" : `scan${name ? ` ${name}` : ""}`,
    checks,
    total,
    trouble,
    wholeLists: new Map(lists.map(([file, listed]) => [file, listed.map((check) => check.name)])),
  };
}

async function readScans(documents: JsonDocument[], { hints, lookup }: ImportContext): Promise<ParsedInput> {
  const scans = recordsIn(documents).map(({ value, place }) => parseOrExplain(Scan, value, place));
  const notes = new Set<string>();
  const skipped = new SkipTally();
  const lastTables = (await lookup([...new Set(scans.map(lookupKey))])) as Map<string, Subject[]>;
  const lookups = new Map<string, Lookup>();
  const audits = scans
    .sort((a, b) => a.scanStartTimestamp - b.scanStartTimestamp)
    .flatMap((scan) => {
      skipped.add(
        "profiles and automated monitoring are not imported",
        scan.profiling.length + scan.automatedMonitoringChecks.length,
      );
      const key = lookupKey(scan);
      const tables = placeTables(scan, hints.dataset, notes);
      if (scan.checks.length > 0) {
        // A scan without a name may be any of the earlier ones.
        const earlier = nameOf(scan) ? [] : (lastTables.get(key) ?? []);
        const value = uniqueBy([...earlier, ...tables.map(({ subject }) => subject)], ({ name }) => name);
        lastTables.set(key, value);
        lookups.set(key, { key, at: scan.scanStartTimestamp, value });
      } else if (tables.length === 0) {
        // A scan that never reached its tables must not leave them green.
        for (const subject of lastTables.get(key) ?? []) tables.push({ subject, checks: [] });
        if (tables.length === 0) throw needsHints(["dataset"], "this scan evaluated no check and names no table");
        notes.add(
          "It names no table, so it counts for those that " +
            (nameOf(scan) ? "it last checked." : "scans without a name have checked."),
        );
      }
      const troubleOf = troubleIn(scan, tables);
      return tables.map((table) => auditOf(scan, table, troubleOf(table)));
    });
  return {
    format: scans[0]?.contract ? "Soda contract verification" : "Soda scan",
    unit: "runs",
    batches: [{ ...batchOfAudits(audits), lookups: [...lookups.values()] }],
    skipped: skipped.list(),
    notes: [...describeAudits(audits), ...notes],
  };
}

export const sodaScans: Format = {
  hints: ["dataset"],
  recognises: (first) => "scanStartTimestamp" in first,
  pythonMark: /"scanStartTimestamp"/,
  read: readScans,
};
