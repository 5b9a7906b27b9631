// Judges repaired rows in the engine whose SQL their contract speaks. Nothing is written there.
import { isRowRule } from "@/lib/engine/duckdb/classify";
import { WRITING } from "@/lib/engine/release/table/engines";
import { selectTextRows, statementsOf, type TextRow } from "@/lib/engine/warehouse/text-rows";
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

const ID = "sluice_given_row";

function textRowOf({ columns }: RemoteTable, { id, values }: GivenRow): TextRow {
  const byName = new Map(Object.entries(values).map(([name, value]) => [name.toLowerCase(), value]));
  return { id, cells: columns.map(({ name }) => byName.get(name.toLowerCase()) ?? null) };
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
      `${WRITING[warehouse.engine].fromText(`c${index}`, column, warehouse)} AS ${dialect.quoteName(column.name)}`,
  );
  const broken = new Map<number, string[]>();
  for (const sent of statementsOf(rows.map((row) => textRowOf(stored, row)))) {
    const from = `(SELECT id AS ${ID}, ${selected.join(", ")} FROM (${selectTextRows(warehouse, sent, found.length)}) texts) given`;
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
