// Judges repaired rows in the engine whose SQL their contract speaks. Nothing is written there.
import { isRowRule } from "@/lib/engine/duckdb/classify";
import { WRITING } from "@/lib/engine/release/table/engines";
import type { Cell, Warehouse } from "@/lib/engine/warehouse/warehouse";
import type { Rule } from "@/lib/model/contract/rules";
import type { TableSource } from "@/lib/model/contract/source";
import { refuseUnjudged } from "./accepted";
import { screenRules } from "./evaluate";
import { flagRows } from "./flags";
import { readyReferences } from "./keys";
import { newPushdown, type Setting, typingOf } from "./open";
import { together } from "./pushdown";
import { openTable, type RemoteTable, typeHolding, typeTable } from "./table";

export interface GivenRow {
  id: number;
  values: Record<string, Cell>;
}

/** Trino refuses a statement of over a million characters. */
const STATEMENT_CHARACTERS = 300_000;
const ID = "sluice_given_row";

function* valueLists({ columns, dialect }: RemoteTable, rows: GivenRow[]): Iterable<string> {
  let lists: string[] = [];
  let size = 0;
  for (const { id, values } of rows) {
    const byName = new Map(Object.entries(values).map(([name, value]) => [name.toLowerCase(), value]));
    const texts = columns.map(({ name }) => byName.get(name.toLowerCase()) ?? null);
    lists.push(`(${[id, ...texts.map((text) => (text === null ? "NULL" : dialect.quoteText(text)))].join(", ")})`);
    size += lists.at(-1)?.length ?? 0;
    if (size < STATEMENT_CHARACTERS) continue;
    yield lists.join(", ");
    [lists, size] = [[], 0];
  }
  if (lists.length > 0) yield lists.join(", ");
}

/**
 * The names of the rules that each row breaks, for the rows that break any. Uniqueness is left to the caller, who
 * knows the target. A column with no declared type takes the one that it has in the source.
 */
export async function judgeGivenRows(
  setting: Setting,
  warehouse: Warehouse,
  source: TableSource,
  given: Rule[],
  rows: GivenRow[],
): Promise<Map<number, string[]>> {
  const typing = typingOf(setting, source, given);
  const stored = await openTable(warehouse, typing);
  const { dialect } = stored;
  const inferred = stored.columns.filter(({ name, family }) => !typing.declared.get(name)?.type && family !== "text");
  const declared = new Map(typing.declared);
  const rules = given.filter(isRowRule).filter(({ test }) => test !== "unique");
  for (const column of inferred) {
    const [{ name }, type] = [column, typeHolding(column)];
    declared.set(name, { ...declared.get(name), type });
    if (type)
      rules.push({ name: `${name}_type`, kind: "validity", action: "quarantine", test: "type", column: name, type });
  }
  // Cast where Sluice has no type for it, such as a list or a numeric of any size.
  const found = stored.columns.map((column) =>
    inferred.includes(column) && !typeHolding(column)
      ? column.stored
      : { name: column.stored.name, family: "text" as const, storage: dialect.types.text },
  );
  const selected = found.map(
    (column, index) =>
      `${WRITING[warehouse.engine].fromText(dialect.asText(`c${index}`), column, warehouse)} AS ${dialect.quoteName(column.name)}`,
  );
  const broken = new Map<number, string[]>();
  for (const values of valueLists(stored, rows)) {
    const from = `(SELECT ${ID}, ${selected.join(", ")} FROM (VALUES ${values}) AS given(${ID}, ${found.map((_, index) => `c${index}`).join(", ")})) given`;
    // The load has respelt every value that fitted, so the source's decimal mark no longer applies.
    const spelt = { ...typing, declared, source: { ...source, decimal: undefined } };
    const table = typeTable(warehouse, from, [...found, { name: ID, family: "integer", storage: "bigint" }], spelt);
    const pushdown = newPushdown(setting, { warehouse, source, rules, table, scope: {} });
    screenRules(pushdown);
    for (const rule of rules)
      if (rule.test === "references")
        await together(pushdown, [rule], () => readyReferences(pushdown, rule, table.rows()));
    await together(pushdown, rules, async (some) => {
      const { relation, flagOf, breaksAny } = flagRows(pushdown, table.rows(), some, true);
      const answer = await warehouse.query(
        `SELECT ${ID}, ${some.map(flagOf).join(", ")} FROM ${relation} flagged WHERE ${breaksAny(some)}`,
      );
      for (const [id, ...flags] of answer)
        broken.set(Number(id), [
          ...(broken.get(Number(id)) ?? []),
          ...some.flatMap(({ name }, index) => (flags[index] === "true" ? name : [])),
        ]);
    });
    refuseUnjudged(pushdown, "no row is released");
  }
  return broken;
}
