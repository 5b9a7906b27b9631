// The accepted and the quarantined rows, from the one classification.
import { quoteName, quoteText, textList } from "@/lib/engine/sql";
import { MALFORMED_TEXT, type Rule, WELL_FORMED } from "@/lib/model/contract/rules";
import { SluiceError } from "@/lib/model/errors";
import { readParquet, storageOf } from "./dialect";
import { columnIn, OWN, type ReadRequest, ROW, ROW_BITS, type Table, textOf } from "./read/table";
import type { Session } from "./session";
import { plainView, positionsOf, type Workspace } from "./workspace";

const [REASONS, ORIGIN, LINE, RECORD] = ["reasons", "origin", "line", "record"].map((name) => OWN + name);

function originAt({ table }: Pick<Workspace, "table">, row: string, record: string): string {
  return `[${textList(table.files.map(({ name }) => name))}][(${row} >> ${ROW_BITS}) + 1] || ':' || (${record})`;
}

/** Adds ORIGIN: the file, and the record's number in it, counting from 1 and counting malformed lines. */
function withOrigins(workspace: Pick<Workspace, "table">, relation: string): string {
  const { malformed } = workspace.table;
  const inFile = (row: string): string => `(${row} & ${2 ** ROW_BITS - 1})`;
  if (malformed.lines === 0)
    return `(SELECT *, ${originAt(workspace, ROW, `${inFile(ROW)} + 1`)} AS ${ORIGIN} FROM ${relation})`;
  const shifts = `(SELECT "after", max(record) - ${inFile('"after"')} AS shift FROM ${malformed.relation} GROUP BY "after")`;
  return `(SELECT r.*, ${originAt(workspace, ROW, `${inFile(ROW)} + 1 + coalesce(m.shift, 0)`)} AS ${ORIGIN} FROM ${relation} r
    ASOF LEFT JOIN ${shifts} m ON r.${ROW} >> ${ROW_BITS} = m."after" >> ${ROW_BITS} AND r.${ROW} >= m."after")`;
}

export async function originOf(session: Session, table: Table, row: number): Promise<string> {
  const relation = withOrigins({ table }, `(SELECT ${row}::BIGINT AS ${ROW})`);
  return (await session.row<{ origin: string }>(`SELECT ${ORIGIN} AS origin FROM ${relation}`)).origin;
}

/** Where each rule is first broken, by the rule's name. */
export async function firstOrigins(workspace: Workspace): Promise<Map<string, string>> {
  const { session, table, rules, breaks } = workspace;
  const first = await session.rows<{ rule: number; origin: string }>(`
    SELECT rule, ${ORIGIN} AS origin FROM ${withOrigins(workspace, `(SELECT rule, min(${ROW}) AS ${ROW} FROM ${breaks} GROUP BY rule)`)}
    UNION ALL (SELECT -1, ${originAt(workspace, '"after"', "record")} FROM ${table.malformed.relation} ORDER BY "after", record LIMIT 1)`);
  return new Map(first.map(({ rule, origin }) => [rules[rule]?.name ?? WELL_FORMED, origin]));
}

export const SAMPLE_ROWS = 100;

/** Stores the quarantined rows as text, or for a stopped load a sample of the bad ones. Gives the table's name. */
export async function holdRows(workspace: Workspace, stoppedBy: Rule[] | undefined): Promise<string> {
  const { session, table, rules, breaks } = workspace;
  const held = session.newName("held");
  const reasons = `SELECT ${ROW}, list_transform(list_sort(list(rule)), lambda rule: [${textList(rules.map(({ name }) => name))}][rule + 1]) AS ${REASONS}`;
  const chosen = stoppedBy
    ? `SELECT ${ROW} FROM ${breaks} WHERE rule IN ${positionsOf(workspace, ({ action }) => action !== "warn")}
       ORDER BY rule IN ${positionsOf(workspace, (rule) => stoppedBy.includes(rule))} DESC, ${ROW} LIMIT ${SAMPLE_ROWS}`
    : `SELECT ${ROW} FROM ${breaks} WHERE rule IN ${positionsOf(workspace, ({ action }) => action === "quarantine")}`;
  const rows = `(FROM ${table.relation} JOIN (${reasons} FROM ${breaks} WHERE ${ROW} IN (${chosen}) GROUP BY ${ROW}) USING (${ROW}))`;
  const values = table.columns.map((column) => `${textOf(column)} AS ${quoteName(column.name)}`);
  await session.run(`
    CREATE TEMP TABLE ${held} AS SELECT * EXCLUDE (${ROW}, ${RECORD}) FROM (
      SELECT ${[...values, REASONS, ORIGIN].join(", ")}, ${ROW}, NULL::BIGINT AS ${RECORD} FROM ${withOrigins(workspace, rows)}
      UNION ALL BY NAME (
        SELECT text AS ${LINE}, [${quoteText(WELL_FORMED)}] AS ${REASONS}, ${originAt(workspace, '"after"', "record")} AS ${ORIGIN}, "after" AS ${ROW}, record AS ${RECORD}
        FROM ${table.malformed.relation} ${stoppedBy ? `ORDER BY ${ROW}, ${RECORD} LIMIT ${SAMPLE_ROWS}` : ""})
    ) ORDER BY ${ROW}, ${RECORD} NULLS LAST`);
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
  const columns = [...declared.keys(), ...table.schema.extra].map((name) => {
    const storage = columnIn(table, name)?.storage;
    if (!storage) return `NULL::${storageOf(declared.get(name)?.type ?? "text")} AS ${quoteName(name)}`;
    // Parquet has no such integer, and DuckDB would round it to a double.
    return `${quoteName(name)}${/^U?HUGEINT$/.test(storage) ? "::DECIMAL(38,0)" : ""} AS ${quoteName(name)}`;
  });
  if (columns.length === 0)
    throw new SluiceError(
      "invalid",
      "The source has no columns, and nor has the contract, so there is nothing to write.",
    );
  return session.run(
    `COPY (SELECT ${columns.join(", ")} FROM ${plainView(workspace, "remaining").relation}) TO ${quoteText(path)} (FORMAT parquet)`,
  );
}

/** A source column named like one of those that are added gets `source` in front. */
export function writeQuarantined({ session, table }: Workspace, held: string, path: string): Promise<number> {
  const own = { _reasons: REASONS, _origin: ORIGIN, [MALFORMED_TEXT]: LINE };
  const columns = [
    ...table.columns.map(
      ({ name }) =>
        `${quoteName(name)} AS ${quoteName(Object.hasOwn(own, name.toLowerCase()) ? `source${name}` : name)}`,
    ),
    ...Object.entries(own).map(([name, column]) => `${column} AS ${name}`),
  ];
  return session.run(`COPY (SELECT ${columns.join(", ")} FROM ${held}) TO ${quoteText(path)} (FORMAT parquet)`);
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
  const line = isKept(MALFORMED_TEXT) ? `'${MALFORMED_TEXT}', ${LINE}` : "";
  return session.run(`
    COPY (
      SELECT ${REASONS} AS reasons, ${ORIGIN} AS origin,
        CASE WHEN ${LINE} IS NULL THEN json_object(${members.join(", ")}) ELSE json_object(${line}) END AS "values" FROM ${held}
    ) TO ${quoteText(path)} (FORMAT json)`);
}

export function joinParquet(session: Session, parts: string[], path: string): Promise<number> {
  return session.run(`COPY (FROM ${readParquet(parts)}) TO ${quoteText(path)} (FORMAT parquet)`);
}
