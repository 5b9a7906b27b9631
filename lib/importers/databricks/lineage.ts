// system.access.table_lineage and column_lineage. A row is one access, so many rows make one edge.
import * as z from "zod";
import { remembering } from "@/lib/importers/collections";
import type { Located } from "@/lib/importers/documents";
import { datasetNamed, fitName, LooseLabel } from "@/lib/importers/foreign-text";
import { batchOf, type Format, type ImportContext, SkipTally } from "@/lib/importers/format";
import { needsHints } from "@/lib/importers/hints";
import { nameDataset } from "@/lib/importers/openlineage/names";
import { entryOf, known } from "@/lib/model/collections";
import { DASHBOARD_TYPES } from "@/lib/model/databricks";
import { parseOrExplain } from "@/lib/model/errors";
import { eventTime } from "@/lib/model/fields";
import { EVERY_COLUMN } from "@/lib/model/lineage";
import { consumerKey } from "@/lib/model/names";
import type { DeclaredConsumer, Definition, ParsedInput } from "@/lib/model/report";
import { embedded, exportRows, hasColumn, OptionalName } from "./rows";

const Path = z.string().trim().nullish();

const Entity = z.object({ dashboard_id: LooseLabel, legacy_dashboard_id: LooseLabel });
const UNREADABLE = { dashboard_id: undefined, legacy_dashboard_id: undefined };

const Access = z.compile(
  z.object({
    source_table_full_name: OptionalName,
    source_path: Path,
    source_column_name: OptionalName,
    target_table_full_name: OptionalName,
    target_path: Path,
    target_column_name: OptionalName,
    entity_type: LooseLabel,
    entity_id: LooseLabel,
    // Only a second place for a dashboard's id, so one that cannot be read costs no other row.
    entity_metadata: embedded(Entity).catch(UNREADABLE),
    event_time: eventTime("utc").nullish(),
    event_date: z
      .string()
      .trim()
      .transform((date) => (/^\d{4}-\d\d-\d\d$/.test(date) ? `${date}T00:00Z` : date))
      .nullish(),
  }),
);
type Access = z.output<typeof Access>;

const Dated = z.object({ event_date: eventTime("utc") });

const END_COLUMNS = ["source_table_full_name", "target_table_full_name"];
const PERSONAL_FOLDER = /\/(users|repos|home)\/[^/]*(@|%40)/i;

interface Link {
  from: string;
  to: string;
  consumer?: DeclaredConsumer;
  columns?: { fromColumn: string; toColumn: string };
}

function dashboardOf({ entity_type, entity_id, entity_metadata }: Access): DeclaredConsumer | undefined {
  const isDashboard = DASHBOARD_TYPES.some((type) => type === entity_type?.toUpperCase());
  const id = (isDashboard && entity_id) || (entity_metadata?.dashboard_id ?? entity_metadata?.legacy_dashboard_id);
  if (!id) return undefined;
  return { key: fitName(consumerKey(`databricks/${id}`)), name: fitName(`Dashboard ${id}`), type: "dashboard" };
}

const nameTable = remembering((name: string) => name, datasetNamed);

/** Spelt as OpenLineage's, so that the two agree. Undefined for a path that is in no known kind of storage. */
function namePath(path: string): string | undefined {
  const { name, shortName } = nameDataset({ namespace: path.startsWith("/") ? `dbfs:${path}` : path, name: "" });
  return shortName === undefined ? LooseLabel.parse(name) : undefined;
}

/** What a row connects, or the reason to skip it. */
function linkOf(access: Access): Link | string {
  const { source_table_full_name: source, target_table_full_name: target } = access;
  const [sourcePath, targetPath] = [!source && access.source_path, !target && access.target_path];
  const isWrite = Boolean(target || targetPath);
  if (!source && !sourcePath) return isWrite ? "a write that read no table or path" : "neither a source nor a target";
  const consumer = isWrite ? undefined : dashboardOf(access);
  if (!isWrite && !consumer) {
    return access.entity_metadata === UNREADABLE
      ? "a read whose entity_metadata is not JSON, so that a dashboard cannot be told. Export it with to_json(...)"
      : "a read by something other than a dashboard";
  }
  if (PERSONAL_FOLDER.test(sourcePath || "") || PERSONAL_FOLDER.test(targetPath || "")) {
    return "a path in a personal folder, which names its user";
  }
  const from = source ? nameTable(source) : namePath(sourcePath || "");
  const to = consumer?.key ?? (target ? nameTable(target) : namePath(targetPath || ""));
  if (!from || !to) return "a path in an unknown kind of storage";
  if (from === to) return "a table that reads itself";
  const fromColumn = access.source_column_name?.toLowerCase();
  const toColumn = consumer ? EVERY_COLUMN : access.target_column_name?.toLowerCase();
  return { from, to, consumer, columns: fromColumn && toColumn ? { fromColumn, toColumn } : undefined };
}

function timeOf(access: Access, place: string, given: number | undefined): number {
  const at = access.event_time ?? (access.event_date ? parseOrExplain(Dated, access, place).event_date : given);
  if (at === undefined) throw needsHints(["at"], `${place || "the row"} has neither event_time nor event_date`);
  return at;
}

function keepNewest(definitions: Map<string, Definition>, key: string, at: number, make: () => Definition): Definition {
  const definition = entryOf(definitions, key, make);
  definition.at = Math.max(definition.at, at);
  return definition;
}

export function readLineage(documents: Iterable<Located>, { hints }: Pick<ImportContext, "hints">): ParsedInput {
  const notes = new Set<string>();
  const skipped = new SkipTally();
  const tables = new Map<string, Definition>();
  const columns = new Map<string, Definition>();
  let linked = 0;
  let hasColumns = false;
  for (const { value, place } of exportRows(documents, notes)) {
    const access = parseOrExplain(Access, value, place);
    hasColumns ||= (access.source_column_name ?? access.target_column_name) != null;
    // Before any skip, so that a row which was cut off is refused.
    const at = timeOf(access, place, hints.at);
    const link = linkOf(access);
    if (typeof link === "string") {
      skipped.add(link);
      continue;
    }
    linked += 1;
    const { from, to, consumer, columns: pair } = link;
    const key = `${from}\n${to}`;
    const table = keepNewest(tables, key, at, () => ({ at, consumers: consumer && [consumer], edges: [{ from, to }] }));
    if (pair) {
      const make = (): Definition => ({ at, isRecord: true, columnEdges: [{ from, to, ...pair }] });
      keepNewest(columns, `${key}\n${pair.fromColumn}\n${pair.toColumn}`, at, make);
    } else table.isRecord = true;
  }
  // In order, so that one transaction meets few datasets.
  const definitions = [tables, columns].flatMap((found) => [...found.keys()].sort().map((key) => known(found, key)));
  return {
    format: `Databricks ${hasColumns ? "column" : "table"} lineage`,
    unit: "rows",
    batches: [batchOf({ definitions })],
    skipped: skipped.list(),
    repeats: linked - definitions.filter(({ isRecord }) => isRecord).length,
    notes: [...notes],
  };
}

export const lineageRows: Format = {
  hints: ["at"],
  // Spark leaves null columns out of JSON, so the first row may have only one end.
  recognises: (first) =>
    END_COLUMNS.some((column) => hasColumn(first, column)) ||
    (hasColumn(first, "source_path") && hasColumn(first, "source_type")),
  csvColumn: "source_table_full_name",
  read: readLineage,
  readLines: readLineage,
};
