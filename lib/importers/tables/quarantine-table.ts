// An export of any quarantine table, DQX's among them.
import { findHeader } from "@/lib/importers/csv";
import { statementColumns } from "@/lib/importers/databricks/statement";
import { invalid, type JsonDocument } from "@/lib/importers/documents";
import { batchOf, type Format, type ImportContext } from "@/lib/importers/format";
import { needsHints } from "@/lib/importers/hints";
import { valuesAsText } from "@/lib/importers/quarantined-values";
import { drain, groupBy } from "@/lib/model/collections";
import { columnKey, suggest } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import { counted, formatCount } from "@/lib/model/format";
import type { ImportHints } from "@/lib/model/import-hints";
import { LIMITS } from "@/lib/model/limits";
import type { TableRow, TableRows } from "@/lib/model/quarantine/table-rows";
import type { ParsedInput } from "@/lib/model/report";
import { parseTime } from "@/lib/model/time";
import { summaryLookup } from "./dqx-summary";
import { rememberingLast } from "./identity";
import { type ExportedRecord, HEADER, readCsvTable, recordsOf } from "./records";
import { Pieces, RowReader, type TableColumns, warningsBeside } from "./rows";

/** These are matched with `columnKey`s. */
const USUAL_REASONS = /^((failure|quarantine|reject|rejection)reasons?|failed(rules|checks|expectations)|dqerrors)$/;
const QUARANTINE_TIME = /^(quarantined?|rejected|failed)(at|ts|time|timestamp)$/;
const ARRIVAL_TIME = /^(ingest(ed|ion)?|process(ed|ing)|load(ed)?)(at|ts|time|timestamp)$/;
/** Spark leaves a null out of JSON, so a DQX row may have only the second. */
const DQX_COLUMNS = ["_errors", "_warnings"];

function isReasons(name: string, { reasons }: ImportHints): boolean {
  if (reasons !== undefined) return columnKey(name) === columnKey(reasons);
  return DQX_COLUMNS.includes(name.toLowerCase()) || USUAL_REASONS.test(columnKey(name));
}

function findColumns(names: string[], hints: ImportHints): TableColumns {
  const named = (hint: "reasons" | "id" | "time"): string | undefined => {
    const given = hints[hint];
    if (given === undefined) return undefined;
    const found = names.find((name) => name === given) ?? names.find((name) => columnKey(name) === columnKey(given));
    if (found === undefined)
      throw invalid("", `--${hint} names "${given}", but there is no such column.${suggest(given, names)}`);
    return found;
  };
  const like = (pattern: RegExp): string | undefined => names.find((name) => pattern.test(columnKey(name)));
  const isDqx = names.some((name) => DQX_COLUMNS.includes(name.toLowerCase()));
  const errors = names.find((name) => name.toLowerCase() === "_errors") ?? "_errors";
  const reasons =
    isDqx && (hints.reasons ?? errors) === errors ? errors : (named("reasons") ?? like(USUAL_REASONS) ?? errors);
  const usualTime = like(QUARANTINE_TIME) ?? (hints.at === undefined && !isDqx ? like(ARRIVAL_TIME) : undefined);
  return { reasons, id: named("id"), time: named("time") ?? usualTime };
}

/** A time without an offset is UTC, as Databricks exports it. */
function readTime(text: string): number | undefined {
  const time = text.trim().replace(/^(\d{4})\/(\d\d)\//, "$1-$2-");
  if (/^\d{10}(\.\d+)?$/.test(time)) return Math.round(Number(time) * 1000);
  if (/^\d{13}(\d{3}){0,2}$/.test(time)) return Number(time.slice(0, 13));
  return parseTime(time.replace(/^\d{4}-\d\d-\d\d$/, "$&T00:00"), "utc");
}

function readRows(
  records: Iterable<ExportedRecord>,
  columns: TableColumns,
  reader: RowReader,
  hints: ImportHints,
): TableRow[] {
  const warnings = warningsBeside(columns.reasons) ?? "";
  const [rows, timeless]: [TableRow[], TableRow[]] = [[], []];
  const timeOf = rememberingLast(readTime);
  const latest = Date.now() + LIMITS.futureMs;
  let number = 0;
  for (const { value, place, twin } of records) {
    if (place === HEADER) continue;
    const { [columns.reasons]: reasons, [warnings]: warned, ...cells } = value;
    const values = valuesAsText(cells, twin);
    const record = { reasons, hasWarnings: warned != null, values, place, origin: `row:${++number}` };
    let hasTime = true;
    const row = reader.read(record, (stated) => {
      const text = (columns.time === undefined ? stated : values[columns.time]) || undefined;
      hasTime = text !== undefined;
      const at = text === undefined ? (hints.at ?? 0) : timeOf(text);
      const column = columns.time ?? "run_time";
      if (at === undefined || at < 0)
        throw invalid(place, `${column} is not a time like 2027-01-02T02:04:11Z. Export it as ISO 8601`);
      if (at > latest)
        throw invalid(place, `${column} is over an hour ahead of the server's clock. Export it with its offset`);
      return at;
    });
    if (row) (hasTime || hints.at !== undefined ? rows : timeless).push(row);
  }
  if (timeless.length > 0 && rows.length > 0)
    throw needsHints(
      ["at"],
      `${counted(timeless.length, "row has", "rows have")} nothing in ${columns.time ?? "run_time"}`,
    );
  if (timeless.length > 0)
    throw needsHints(
      hints.dataset === undefined ? ["dataset", "at"] : ["at"],
      "it does not say when its rows were quarantined, which decides the load that they count in (--time can name a column that does)",
    );
  return rows.sort((a, b) => a.at - b.at);
}

/** DQX's rows name their run, and its summary metrics name the run's dataset. */
async function byDataset(rows: TableRow[], { hints, lookup }: ImportContext): Promise<Map<string, TableRow[]>> {
  const runs = [...new Set(rows.map(({ run }) => run))].flatMap((run) => run ?? []);
  const summarised = hints.dataset === undefined ? await lookup(runs.map(summaryLookup)) : new Map<string, unknown>();
  const named = new Set(summarised.values());
  const otherwise = hints.dataset ?? (named.size === 1 ? [...named][0] : undefined);
  const datasetOf = (run: string | undefined): string => {
    const dataset = (run && summarised.get(summaryLookup(run))) || otherwise;
    if (typeof dataset === "string") return dataset;
    const other = run ? " (DQX's summary metrics do, if they are imported first)" : "";
    throw needsHints(["dataset"], `it does not name the table that its rows were kept out of${other}`);
  };
  return rows.length === 0 ? new Map([[datasetOf(undefined), []]]) : groupBy(rows, ({ run }) => datasetOf(run));
}

function piecesOf(dataset: string, rows: TableRow[], at: number | undefined): TableRows[] {
  const pieces = new Pieces();
  const full = rows.flatMap((row) => [pieces.add(row)].flatMap((piece) => (piece ? { dataset, rows: piece } : [])));
  const times = [rows[0]?.at, rows.at(-1)?.at, at].flatMap((time) => time ?? []);
  const read = times.length > 0 ? { from: Math.min(...times), until: Math.max(...times), takenAt: at } : undefined;
  return read ? [...full, { dataset, rows: pieces.rest(), read }] : [];
}

async function readTable(documents: JsonDocument[], context: ImportContext): Promise<ParsedInput> {
  const { hints } = context;
  const notes = new Set<string>();
  const names = new Set(statementColumns(documents[0]?.value as ExportedRecord["value"]));
  for (const { value } of recordsOf(documents, notes)) for (const name in value) names.add(name);
  if (names.size > LIMITS.tableColumns)
    throw new SluiceError(
      "too_large",
      `A quarantine table can have up to ${formatCount(LIMITS.tableColumns)} columns.`,
    );
  const columns = findColumns([...names], hints);
  if (columns.time && hints.time === undefined) notes.add(`Each row's time was taken from ${columns.time}.`);
  const reader = new RowReader(columns, false);
  const rows = readRows(recordsOf(drain(documents), notes), columns, reader, hints);
  const tables = [...(await byDataset(rows, context))].flatMap(([dataset, own]) => piecesOf(dataset, own, hints.at));
  const isDqx = columns.reasons === "_errors" || rows[0]?.run !== undefined;
  return {
    format: isDqx ? "DQX quarantine table" : "quarantine table",
    unit: "quarantined rows",
    batches: [batchOf({ tables })],
    skipped: reader.skipped.list(),
    notes: [...notes],
  };
}

export const quarantineTable: Format = {
  hints: ["dataset", "at", "reasons", "id", "time"],
  recognises: (first, hints) =>
    hints.reasons !== undefined ||
    (statementColumns(first) ?? Object.keys(first)).some((name) => isReasons(name, hints)),
  isHeading: isReasons,
  readText(text, hints): JsonDocument[] | undefined {
    // A misspelt --reasons is best explained by the columns that there are.
    const layout = findHeader(text, (name) => isReasons(name, hints)) ?? (hints.reasons && findHeader(text, Boolean));
    return layout ? readCsvTable(text, layout) : undefined;
  },
  read: readTable,
};
