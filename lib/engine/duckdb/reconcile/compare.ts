// Sets two tables of totals side by side.
import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import type { Session } from "@/lib/engine/duckdb/session";
import type { MayShow } from "@/lib/engine/plan";
import { allOf, quoteText } from "@/lib/engine/sql";
import type { Compared } from "@/lib/engine/verdicts";
import { type Comparison, DIFFERENCES_KEPT } from "@/lib/model/comparison";
import type { Reconciliation } from "@/lib/model/contract/schema";
import { storable } from "@/lib/model/fields";
import { asAmount, type Totals } from "./totals";

export interface Sides {
  loaded: Totals;
  expected: Totals;
  /** What to call the one key of a reconciliation that has no `by`. */
  whole: string;
  mayShow: MayShow;
}

/** One row for each key and measure. `rank` numbers the keys, and `position` the measures. */
function selectPairs({ measures, by }: Reconciliation, { loaded, expected, whole, mayShow }: Sides): string {
  const keys = Object.values(by).map((sql, index) => ({
    value: `coalesce(l.k${index}, e.k${index})`,
    same: `l.k${index} IS NOT DISTINCT FROM e.k${index}`,
    isShown: mayShow.key(sql, loaded.keyTypes[index] === "DATE"),
  }));
  const parts = keys.map(({ value, isShown }) =>
    isShown ? `coalesce(${DUCKDB.asText(value)}, '(none)')` : "'(masked)'",
  );
  const label = keys.length > 0 ? `left(concat_ws(', ', ${parts.join(", ")}), 200)` : quoteText(whole);
  const order = keys.length > 0 ? `ORDER BY ${keys.map(({ value }) => value).join(", ")}` : "";
  const pairs = Object.entries(measures).map(
    ([name, sql], index) => `{position: ${index}, measure: ${quoteText(name)}, is_shown: ${mayShow.aggregate(sql)},
      expected: ${asAmount(`e.m${index}`, loaded.amountType)}, loaded: ${asAmount(`l.m${index}`, loaded.amountType)}}`,
  );
  return `SELECT rank, key, missing, unnest(pairs, recursive := true) FROM (
    SELECT row_number() OVER (${order}) AS rank, ${label} AS key, [${pairs.join(", ")}] AS pairs,
      CASE WHEN l.n IS NULL THEN 'loaded' WHEN e.n IS NULL THEN 'expected' END AS missing
    FROM ${loaded.relation} l FULL JOIN ${expected.relation} e ON ${allOf(keys.map(({ same }) => same))})`;
}

/** No tolerance covers a key that one side lacks. */
function differs({ tolerate = { amount: "0" } }: Reconciliation, { amountType }: Totals): string {
  const beyond =
    "share" in tolerate
      ? `abs(difference)::DOUBLE / nullif(abs(expected), 0)::DOUBLE > ${tolerate.share}::DOUBLE OR coalesce(expected, 0) = 0`
      : `abs(difference) > CAST('${tolerate.amount}' AS ${amountType})`;
  return `difference <> 0 AND (missing IS NOT NULL OR ${beyond})`;
}

function amounts(wrap: (column: string) => string): string {
  const withoutZeros = (name: string): string => `rtrim(rtrim(${DUCKDB.asText(wrap(name))}, '0'), '.') AS ${name}`;
  return ["expected", "loaded", "difference"].map(withoutZeros).join(", ");
}

export async function compare(session: Session, reconciliation: Reconciliation, sides: Sides): Promise<Compared> {
  const pairs = session.newName("pairs");
  await session.run(`
    CREATE TEMP TABLE ${pairs} AS
    SELECT *, coalesce(loaded, 0) - coalesce(expected, 0) AS difference, ${differs(reconciliation, sides.loaded)} AS differs
    FROM (${selectPairs(reconciliation, sides)})`);
  const totals = await session.rows<Comparison["totals"][number]>(`
    SELECT measure, ${amounts((name) => `sum(${name})`)} FROM ${pairs} WHERE is_shown
    GROUP BY position, measure ORDER BY position LIMIT ${DIFFERENCES_KEPT}`);
  const listed = await session.rows<Comparison["differences"][number]>(`
    SELECT key, measure, ${amounts((name) => name)}, missing FROM ${pairs} WHERE differs AND is_shown
    ORDER BY rank, position LIMIT ${DIFFERENCES_KEPT}`);
  const { keys, failed, all } = await session.row<Record<"keys" | "failed" | "all", number>>(`
    SELECT count(DISTINCT rank) AS keys, count(DISTINCT rank) FILTER (WHERE differs) AS failed,
      count(*) FILTER (WHERE differs) AS "all" FROM ${pairs}`);
  const differences = listed.map(({ key, missing, ...amounts }) => ({
    key: storable(key),
    ...amounts,
    ...(missing && { missing }),
  }));
  return { keys, failed, comparison: { totals, differences, more: all - listed.length } };
}
