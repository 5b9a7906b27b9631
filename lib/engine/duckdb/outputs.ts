// The accepted and the quarantined rows, from the one classification.
import { quoteName, quoteText, textList } from "@/lib/engine/sql";
import { MALFORMED_TEXT, type Rule, WELL_FORMED } from "@/lib/model/contract/rules";
import { DUCKDB, storageOf } from "./dialect";
import { RAW, type ReadRequest, ROW, ROW_BITS, type TableColumn } from "./read/table";
import type { Session } from "./session";
import { columnIn, plainRows, type Workspace } from "./workspace";

export function positionsOf({ rules }: Workspace, wanted: (rule: Rule) => boolean): string {
  return `(${rules.flatMap((rule, position) => (wanted(rule) ? position : [])).join(", ") || "NULL"})`;
}

function originAt({ table }: Workspace, row: string, record: string): string {
  return `[${textList(table.files.map(({ name }) => name))}][(${row} >> ${ROW_BITS}) + 1] || ':' || (${record})`;
}

/** Adds `__origin`: the file, and the record's number in it, counting from 1 and counting malformed lines. */
function withOrigins(workspace: Workspace, relation: string): string {
  const { malformed } = workspace.table;
  const inFile = (row: string): string => `(${row} & ${2 ** ROW_BITS - 1})`;
  if (malformed.lines === 0)
    return `(SELECT *, ${originAt(workspace, ROW, `${inFile(ROW)} + 1`)} AS __origin FROM ${relation})`;
  const shifts = `(SELECT "after", max(record) - ${inFile('"after"')} AS shift FROM ${malformed.relation} GROUP BY "after")`;
  return `(SELECT r.*, ${originAt(workspace, ROW, `${inFile(ROW)} + 1 + coalesce(m.shift, 0)`)} AS __origin FROM ${relation} r
    ASOF LEFT JOIN ${shifts} m ON r.${ROW} >> ${ROW_BITS} = m."after" >> ${ROW_BITS} AND r.${ROW} >= m."after")`;
}

/** Where each rule is first broken, by the rule's name. */
export async function firstOrigins(workspace: Workspace): Promise<Map<string, string>> {
  const { session, table, rules, breaks } = workspace;
  const first = await session.rows<{ rule: number; origin: string }>(`
    SELECT rule, __origin AS origin FROM ${withOrigins(workspace, `(SELECT rule, min(${ROW}) AS ${ROW} FROM ${breaks} GROUP BY rule)`)}
    UNION ALL (SELECT -1, ${originAt(workspace, '"after"', "record")} FROM ${table.malformed.relation} ORDER BY "after", record LIMIT 1)`);
  return new Map(first.map(({ rule, origin }) => [rules[rule]?.name ?? WELL_FORMED, origin]));
}

/** A value that did not fit its type is given as the source had it. */
function textOf({ name, rawIndex }: TableColumn): string {
  const text = DUCKDB.asText(quoteName(name));
  return rawIndex ? `coalesce(${RAW}[${rawIndex}], ${text})` : text;
}

const SAMPLE_ROWS = 100;

/** Stores the quarantined rows as text, or for a stopped load a sample of the bad ones. Gives the table's name. */
export async function holdRows(workspace: Workspace, stoppedBy: Rule[] | undefined): Promise<string> {
  const { session, table, rules, breaks } = workspace;
  const held = session.newName("held");
  const reasons = `SELECT ${ROW}, list_transform(list_sort(list(rule)), lambda rule: [${textList(rules.map(({ name }) => name))}][rule + 1]) AS __reasons`;
  const chosen = stoppedBy
    ? `SELECT ${ROW} FROM ${breaks} WHERE rule IN ${positionsOf(workspace, ({ action }) => action !== "warn")}
       ORDER BY rule IN ${positionsOf(workspace, (rule) => stoppedBy.includes(rule))} DESC, ${ROW} LIMIT ${SAMPLE_ROWS}`
    : `SELECT ${ROW} FROM ${breaks} WHERE rule IN ${positionsOf(workspace, ({ action }) => action === "quarantine")}`;
  const rows = `(FROM ${table.relation} JOIN (${reasons} FROM ${breaks} WHERE ${ROW} IN (${chosen}) GROUP BY ${ROW}) USING (${ROW}))`;
  const values = table.columns.map((column) => `${textOf(column)} AS ${quoteName(column.name)}`);
  await session.run(`
    CREATE TEMP TABLE ${held} AS SELECT * EXCLUDE (__after, __record) FROM (
      SELECT ${[...values, "__reasons", "__origin"].join(", ")}, ${ROW} AS __after, NULL::BIGINT AS __record FROM ${withOrigins(workspace, rows)}
      UNION ALL BY NAME (
        SELECT text AS __line, [${quoteText(WELL_FORMED)}] AS __reasons, ${originAt(workspace, '"after"', "record")} AS __origin, "after" AS __after, record AS __record
        FROM ${table.malformed.relation} ${stoppedBy ? `ORDER BY __after, __record LIMIT ${SAMPLE_ROWS}` : ""})
    ) ORDER BY __after, __record NULLS LAST`);
  return held;
}

/** Declared columns come first and in the contract's order, so that every delivery has the same shape. */
export async function writeAccepted(
  workspace: Workspace,
  declared: ReadRequest["declared"],
  path: string,
): Promise<number> {
  const { session, table } = workspace;
  session.announce("Writing the accepted rows");
  const columns = [
    ...Array.from(declared, ([name, { type }]) =>
      columnIn(table, name) ? quoteName(name) : `NULL::${storageOf(type ?? "text")} AS ${quoteName(name)}`,
    ),
    ...table.schema.extra.map(quoteName),
  ];
  return session.run(
    `COPY (SELECT ${columns.join(", ")} FROM ${plainRows(workspace, "remaining")}) TO ${quoteText(path)} (FORMAT parquet)`,
  );
}

export function writeQuarantined({ session }: Workspace, held: string, path: string): Promise<number> {
  const renamed = `__reasons AS _reasons, __origin AS _origin, __line AS ${MALFORMED_TEXT}`;
  return session.run(`COPY (SELECT * RENAME (${renamed}) FROM ${held}) TO ${quoteText(path)} (FORMAT parquet)`);
}

/** One line for each row, as a run record has it. `keep` limits the columns, and a malformed line holds all of them. */
export function writeForServer(
  { session, table }: Workspace,
  held: string,
  keep: string[] | undefined,
  path: string,
): Promise<number> {
  const isKept = (name: string): boolean => keep?.some((kept) => kept.toLowerCase() === name.toLowerCase()) ?? true;
  const members = table.columns
    .filter(({ name }) => isKept(name))
    .map(({ name }) => `${quoteText(name)}, ${quoteName(name)}`);
  const line = isKept(MALFORMED_TEXT) ? `'${MALFORMED_TEXT}', __line` : "";
  return session.run(`
    COPY (
      SELECT __reasons AS reasons, __origin AS origin,
        CASE WHEN __line IS NULL THEN json_object(${members.join(", ")}) ELSE json_object(${line}) END AS "values" FROM ${held}
    ) TO ${quoteText(path)} (FORMAT json)`);
}

export function joinParquet(session: Session, parts: string[], path: string): Promise<number> {
  const rows = `read_parquet([${textList(parts)}], union_by_name = true, hive_partitioning = false)`;
  return session.run(`COPY (FROM ${rows}) TO ${quoteText(path)} (FORMAT parquet)`);
}
