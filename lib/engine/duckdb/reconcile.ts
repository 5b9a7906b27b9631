import { scopeOf, wordsIn } from "@/lib/engine/plan";
import { allOf, anyOf, enclose, quoteName, quoteText } from "@/lib/engine/sql";
import { type Finding, statusWhen } from "@/lib/engine/verdicts";
import { type Comparison, DIFFERENCES_KEPT } from "@/lib/model/comparison";
import type { RuleOf } from "@/lib/model/contract/rules";
import type { Column, Reconciliation } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { counted, formatCount } from "@/lib/model/format";
import { comparableWith } from "./classify";
import { DUCKDB } from "./dialect";
import { RAW, type Table } from "./read/table";
import { columnIn, guessColumns, readOther, together, type View, type Workspace, withGuesses } from "./workspace";

const AMOUNT = "decimal(38,14)";

type Named = Record<string, string>;

interface Options {
  delivery: string | undefined;
  /** Whether what this SQL gives may be shown. */
  mayShow(sql: string): boolean;
}

/** A sum of doubles carries noise in its last digits, which is no difference. */
function asAmount(value: string): string {
  return `CAST(CASE WHEN typeof(${value}) IN ('DOUBLE', 'FLOAT') THEN printf('%.13g', ${value}::DOUBLE) ELSE ${DUCKDB.asText(value)} END AS ${AMOUNT})`;
}

/** One row for each key, as k0.. and m0... Without keys, one row even when there are none to total. */
function selectTotals(relation: string, by: string[], measures: string[], filter: string): string {
  const inner = [
    ...by.map((sql, index) => `${enclose(sql)} AS k${index}`),
    ...measures.map((sql, index) => `${enclose(sql)} AS m${index}`),
  ];
  const outer = [
    ...by.map((_, index) => `k${index}`),
    ...measures.map((_, index) => `${asAmount(`m${index}`)} AS m${index}`),
  ];
  const grouping = by.length > 0 ? `GROUP BY ${by.map((_, index) => index + 1).join(", ")}` : "";
  return `SELECT n, ${outer.join(", ")} FROM (SELECT ${inner.join(", ")}, count(*) AS n FROM ${relation} WHERE ${filter} ${grouping})`;
}

/** A date may be spelt in another way in the control file than in the delivery's name. */
export function deliveryColumn(delivery: string | undefined): Column {
  return { type: /^\d{4}-\d\d-\d\d$/.test(delivery ?? "") ? "date" : "text" };
}

async function refuseBrokenControl(
  { session }: Workspace,
  control: Table,
  label: string,
  filter: string,
): Promise<void> {
  const { broken } = await session.row<{ broken: number }>(`
    SELECT count(*) AS broken FROM ${control.relation} WHERE list_count(${RAW}) > 0 AND coalesce(${filter}, true)`);
  if (broken + control.malformed.lines === 0) return;
  throw new SluiceError(
    "invalid",
    `${label} has ${counted(broken + control.malformed.lines, "row")} whose keys or totals cannot be read.`,
  );
}

/** A column named like a measure or key is a control total. Where there is none, the same SQL runs on the other side. */
async function selectExpected(
  workspace: Workspace,
  reconciliation: Reconciliation,
  keyTypes: string[],
  delivery: string | undefined,
): Promise<string> {
  const { measures, by, against } = reconciliation;
  const label = against.table ?? against.path;
  const open = (names: Named, theirs: Named = {}): string[] =>
    Object.keys(names).filter((name) => !Object.hasOwn(theirs, name));
  const mentioned = wordsIn(
    [{ ...measures, ...against.measures }, { ...by, ...against.by }, { where: against.where ?? "" }].flatMap(
      Object.values,
    ),
  );
  const declared = new Map<string, Column>([
    ...open(measures, against.measures).map((name): [string, Column] => [name, { type: AMOUNT }]),
    ...open(by, against.by).map((name): [string, Column] => [
      name,
      comparableWith(keyTypes[Object.keys(by).indexOf(name)] ?? ""),
    ]),
  ]);
  if (against.delivery && !declared.has(against.delivery)) declared.set(against.delivery, deliveryColumn(delivery));
  const other = await readOther(workspace, { source: against, declared, mentioned });

  const absent = against.delivery && other.schema.missing[0];
  if (absent) throw new SluiceError("invalid", `${label} has no column named "${absent}".`);
  if (against.delivery && delivery === undefined)
    throw new SluiceError("invalid", "against.delivery needs a load, since an audit has no delivery.");
  const ofDelivery = against.delivery
    ? `${DUCKDB.asText(quoteName(against.delivery))} = ${quoteText(delivery ?? "")}`
    : "true";
  await refuseBrokenControl(workspace, other, label, ofDelivery);
  const theirs = (ours: Named, given: Named | undefined, wrap: (column: string) => string): string[] =>
    Object.entries(ours).map(([name, sql]) => given?.[name] ?? (columnIn(other, name) ? wrap(quoteName(name)) : sql));
  const relation = withGuesses(other.relation, await guessColumns(workspace.session, other, mentioned, declared));
  const keys = theirs(by, against.by, (column) => column).map(
    (sql, index) => `CAST(${enclose(sql)} AS ${keyTypes[index]})`,
  );
  return selectTotals(
    relation,
    keys,
    theirs(measures, against.measures, (column) => `sum(${column})`),
    allOf([ofDelivery, scopeOf(against)]),
  );
}

function shown(amount: string): string {
  return `rtrim(rtrim(${DUCKDB.asText(amount)}, '0'), '.')`;
}

function describe({ differences, more }: Comparison, keys: number, failed: number): string {
  const [first] = differences;
  if (!first) return keys === 1 ? "The totals agree." : `The totals agree for all ${formatCount(keys)} keys.`;
  const { key, measure, expected, loaded, difference, missing } = first;
  const side =
    missing === "loaded"
      ? ", as no row has this key"
      : missing === "expected"
        ? ", as nothing was expected for this key"
        : "";
  const others =
    failed > 1
      ? ` ${counted(failed - 1, "more key differs", "more keys differ")}.`
      : differences.length + more > 1
        ? " Other measures differ too."
        : "";
  return `${key}: ${measure} expected ${expected ?? 0}, loaded ${loaded ?? 0}, difference ${difference}${side}.${others}`;
}

async function compare(
  workspace: Workspace,
  rule: RuleOf<"reconcile">,
  view: View,
  { delivery, mayShow }: Options,
): Promise<Finding> {
  const { session, table } = workspace;
  const { measures, by, tolerate, against } = rule.reconciliation;
  const [loaded, expected, pairs] = ["loaded", "expected", "pairs"].map((purpose) => session.newName(purpose));
  // Malformed lines were received too.
  const received =
    table.malformed.lines > 0
      ? `(FROM ${view.relation} UNION ALL BY NAME SELECT NULL AS ${RAW} FROM ${table.malformed.relation})`
      : view.relation;
  await session.run(
    `CREATE TEMP TABLE ${loaded} AS ${selectTotals(received, Object.values(by), Object.values(measures), scopeOf(rule.reconciliation))}`,
  );
  const keyTypes = (await session.rows<{ column_name: string; column_type: string }>(`DESCRIBE ${loaded}`))
    .filter(({ column_name }) => column_name.startsWith("k"))
    .map(({ column_type }) => column_type);
  await session.run(
    `CREATE TEMP TABLE ${expected} AS ${await selectExpected(workspace, rule.reconciliation, keyTypes, delivery)}`,
  );
  if (against.delivery && !(await session.row<{ n: number | null }>(`SELECT sum(n) AS n FROM ${expected}`)).n) {
    throw new SluiceError(
      "invalid",
      `${against.table ?? against.path} has no row whose ${against.delivery} is ${delivery}.`,
    );
  }

  const keys = Object.values(by).map((sql, index) => ({
    sql,
    value: `coalesce(l.k${index}, e.k${index})`,
    same: `l.k${index} IS NOT DISTINCT FROM e.k${index}`,
  }));
  const parts = keys.map(({ sql, value }) =>
    mayShow(sql) ? `coalesce(${DUCKDB.asText(value)}, '(none)')` : "'(masked)'",
  );
  const label = keys.length > 0 ? `left(concat_ws(', ', ${parts.join(", ")}), 200)` : quoteText(delivery ?? "all rows");
  const allowed = !tolerate
    ? "0"
    : "share" in tolerate
      ? `abs(coalesce(expected, 0))::DOUBLE * ${tolerate.share}`
      : `CAST('${tolerate.amount}' AS ${AMOUNT})`;
  const each = Object.keys(measures).map(
    (name, index) => `{position: ${index}, measure: ${quoteText(name)}, expected: e${index}, loaded: l${index}}`,
  );
  await session.run(`
    CREATE TEMP TABLE ${pairs} AS
    SELECT *, coalesce(loaded, 0) - coalesce(expected, 0) AS difference, ${anyOf([`abs(difference) > ${allowed}`, "missing IS NOT NULL AND difference <> 0"])} AS differs
    FROM (SELECT rank, key, missing, unnest([${each.join(", ")}], recursive := true) FROM (
      SELECT row_number() OVER (${keys.length > 0 ? `ORDER BY ${keys.map(({ value }) => value).join(", ")}` : ""}) AS rank, ${label} AS key,
        CASE WHEN l.n IS NULL THEN 'loaded' WHEN e.n IS NULL THEN 'expected' END AS missing,
        ${Object.keys(measures)
          .map((_, index) => `e.m${index} AS e${index}, l.m${index} AS l${index}`)
          .join(", ")}
      FROM ${loaded} l FULL JOIN ${expected} e ON ${allOf(keys.map(({ same }) => same))}))`);

  const amounts = (wrap: (column: string) => string): string =>
    ["expected", "loaded", "difference"].map((name) => `${shown(wrap(name))} AS ${name}`).join(", ");
  const totals = await session.rows<Comparison["totals"][number]>(`
    SELECT measure, ${amounts((name) => `sum(${name})`)} FROM ${pairs} GROUP BY position, measure ORDER BY position LIMIT ${DIFFERENCES_KEPT}`);
  const listed = await session.rows<Comparison["differences"][number]>(`
    SELECT key, measure, ${amounts((name) => name)}, missing FROM ${pairs} WHERE differs ORDER BY rank, position LIMIT ${DIFFERENCES_KEPT}`);
  const counts = await session.row<Record<"keys" | "failed" | "differences", number>>(`
    SELECT count(DISTINCT rank) AS keys, count(DISTINCT rank) FILTER (WHERE differs) AS failed, count(*) FILTER (WHERE differs) AS differences FROM ${pairs}`);
  const differences = listed.map(({ missing, ...difference }) => (missing ? { ...difference, missing } : difference));
  const comparison = { totals, differences, more: counts.differences - listed.length };
  const { keys: compared, failed } = counts;
  return {
    status: statusWhen(failed > 0, rule),
    passed: compared - failed,
    failed,
    message: describe(comparison, compared, failed),
    comparison,
  };
}

/** Compares the rows received, since the ledger accounts for the rest. */
export async function reconcile(workspace: Workspace, rule: RuleOf<"reconcile">, options: Options): Promise<void> {
  workspace.session.announce(`Reconciling ${rule.name}`);
  await together(workspace, [rule], "received", async (_, view) =>
    workspace.findings.set(rule, await compare(workspace, rule, view, options)),
  );
}
