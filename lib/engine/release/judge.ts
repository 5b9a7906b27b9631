// Judges quarantined rows by a contract's row rules, with the engine that quarantined them.
import { isRowRule } from "@/lib/engine/duckdb/classify";
import { readParquet } from "@/lib/engine/duckdb/dialect";
import { evaluate } from "@/lib/engine/duckdb/evaluate";
import { RAW, ROW } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import { positionsOf, type Workspace } from "@/lib/engine/duckdb/workspace";
import type { SourceFile } from "@/lib/engine/files/find";
import { deliveryFileName, isBatchFile } from "@/lib/engine/files/target";
import type { Others } from "@/lib/engine/others";
import { scopeOf } from "@/lib/engine/plan";
import { allOf, quoteName, quoteText, textList } from "@/lib/engine/sql";
import { columnsOf, type Rule, type RuleOf, rulesOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import type { Receipt } from "@/lib/model/views/quarantine-actions";
import { stageRows } from "./stage";
import { DELIVERY, formatOfSource, type Stored, storageIn, type TypedRows, typeRows } from "./typing";

export interface Judging {
  contract: Contract;
  rowsFile: string;
  /** The target's files, or none where it cannot be reached. */
  published: SourceFile[];
  stored: Stored | undefined;
  others: Others;
  rules: Rule[];
  /** Whoever delivers the rows will judge them again. */
  isPreliminary: boolean;
}

export interface Judged extends Receipt {
  /** Has `id`, `delivery` and `fingerprint`. */
  staged: string;
  /** Has ROW and the columns, with the names, order and types of the target's files. */
  shaped: string;
  /** The batch's own, in `shaped`, and whether some row names each. */
  columns: { name: string; isGiven: boolean }[];
  /** Has the ROW of each row that is refused or superseded. */
  withheld: string;
}

/** Rules about a whole load, such as its row count or its reconciliation, say nothing about one row. */
export function releaseRulesOf(contract: Contract): Rule[] {
  return rulesOf(contract).filter((rule) => isRowRule(rule) && rule.action !== "warn");
}

/** Of a contract on a table, these need none of its engine's SQL. */
export function isJudgedHere(rule: Rule): boolean {
  return rule.test === "type" || isKey(rule);
}

function isKey(rule: Rule): boolean {
  return rule.test === "unique" && Boolean(rule.isKey);
}

/** Only the key is unique across deliveries. */
function withinDelivery(rule: Rule): Rule {
  return rule.test === "unique" && !rule.isKey ? { ...rule, columns: [...rule.columns, DELIVERY] } : rule;
}

/** A SELECT of the rows that would repeat one of the target's. */
async function selectTaken(
  session: Session,
  rule: RuleOf<"unique">,
  shaped: string,
  files: SourceFile[],
  stored: Stored,
): Promise<string | undefined> {
  const names = rule.columns.filter((name) => name !== DELIVERY);
  if (!names.every((name) => storageIn(stored, name))) return undefined;
  const ours = await session.describe(shaped);
  const same = allOf(
    names.map((name) => `ours.${quoteName(name)} = TRY_CAST(theirs.${quoteName(name)} AS ${storageIn(ours, name)})`),
  );
  const among = (some: SourceFile[], where = "true"): string[] =>
    some.length === 0
      ? []
      : [
          `SELECT ${ROW} FROM (FROM ${shaped} WHERE ${allOf([scopeOf(rule), where])}) ours
      SEMI JOIN (FROM ${readParquet(some.map(({ path }) => path))} WHERE ${scopeOf(rule)}) theirs ON ${same}`,
        ];
  if (rule.isKey) return among(files)[0];
  const deliveries = await session.rows<{ name: string }>(`SELECT DISTINCT ${DELIVERY}[1] AS name FROM ${shaped}`);
  const selects = deliveries.flatMap(({ name }) =>
    among(
      files.filter((file) => name === "" || isBatchFile(file.name) || file.name === deliveryFileName(name)),
      `${DELIVERY}[1] = ${quoteText(name)}`,
    ),
  );
  return selects.join(" UNION ALL ") || undefined;
}

function refuseUnjudged({ findings }: Workspace): void {
  for (const [{ name }, { status, message }] of findings)
    if (status === "error")
      throw new SluiceError("invalid", `${name} could not be evaluated, so no row is released. ${message}`);
}

export async function judgeRows(session: Session, judging: Judging): Promise<Judged> {
  const { contract, rowsFile, published, others } = judging;
  const stored =
    published.length > 0
      ? await session.describe(readParquet(published.map(({ path }) => path)))
      : (judging.stored ?? []);
  const staged = await stageRows(session, rowsFile, [...columnsOf(contract).keys(), ...stored.map(({ name }) => name)]);
  const rules = judging.rules.map(withinDelivery);
  const source = contract.source ?? { path: "" };
  const subject = {
    contract,
    rules,
    source,
    ...others,
    version: "",
    files: [],
    now: Date.now(),
  };
  const { workspace } = await evaluate(
    session,
    { ...subject, mode: "load", delivery: undefined, published: [], isNewest: false },
    (_, request) => typeRows(session, staged, request, contract.source, stored),
  );
  // Away from the target, the types of a typed source's undeclared columns are unknown. Its pipeline judges again.
  const lacksTypes =
    stored.length === 0 && contract.target && /parquet|duckdb/.test(formatOfSource(contract.source) ?? "");
  if (!(lacksTypes && judging.isPreliminary)) refuseUnjudged(workspace);

  const { breaks, table } = workspace;
  const shaped = `(SELECT * EXCLUDE (${RAW}) FROM ${table.relation})`;
  const reasons = rules.map(({ name }) => name);
  const positionOf = (reason: string): number =>
    reasons.includes(reason) ? reasons.indexOf(reason) : reasons.push(reason) - 1;
  for (const [column, select] of (table as TypedRows).misfits)
    await session.run(`INSERT INTO ${breaks} SELECT id, ${positionOf(`${column}_type`)} FROM (${select})`);
  const superseded = session.newName("superseded");
  await session.run(`CREATE TEMP TABLE ${superseded} (${ROW} BIGINT)`);
  // The key last: a row that still breaks another rule stays, whatever the target holds.
  for (const rule of rules.toSorted((a, b) => Number(isKey(a)) - Number(isKey(b)))) {
    const taken = rule.test === "unique" && (await selectTaken(session, rule, shaped, published, stored));
    if (!taken) continue;
    if (!isKey(rule)) await session.run(`INSERT INTO ${breaks} SELECT ${ROW}, ${rules.indexOf(rule)} FROM (${taken})`);
    else
      await session.run(
        `INSERT INTO ${superseded} ${taken} EXCEPT SELECT ${ROW} FROM ${breaks} WHERE rule NOT IN ${positionsOf(workspace, isKey)}`,
      );
  }
  const refused = await session.rows<Receipt["refused"][number]>(`
    SELECT list_transform(rules, lambda rule: CAST([${textList(reasons)}] AS VARCHAR[])[rule + 1]) AS reasons, list(${ROW}::DOUBLE ORDER BY ${ROW}) AS ids
    FROM (SELECT ${ROW}, list_sort(list(DISTINCT rule)) AS rules FROM ${breaks} ANTI JOIN ${superseded} USING (${ROW}) GROUP BY ${ROW}) GROUP BY rules`);
  const { ids } = await session.row<{ ids: number[] | null }>(`SELECT list(${ROW}::DOUBLE) AS ids FROM ${superseded}`);
  await session.run(`INSERT INTO ${superseded} SELECT ${ROW} FROM ${breaks}`);
  const columns = table.columns
    .filter(({ name }) => name !== DELIVERY)
    .map(({ name }, index) => ({ name, isGiven: staged.isGiven[index] ?? false }));
  return { refused, superseded: ids ?? [], staged: staged.relation, shaped, columns, withheld: superseded };
}
