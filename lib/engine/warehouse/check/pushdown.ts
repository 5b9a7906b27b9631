// One evaluation of a table in progress.
import { columnIn } from "@/lib/engine/duckdb/read/table";
import type { SessionOptions } from "@/lib/engine/duckdb/session";
import { halving } from "@/lib/engine/halving";
import type { Others } from "@/lib/engine/others";
import type { Finding } from "@/lib/engine/verdicts";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import type { Rule } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import type { TableSource } from "@/lib/model/contract/source";
import type { Scope } from "./scope";
import type { RemoteTable, TypedColumn } from "./table";

/** Keys that are joined to the rows, to tell which rows break a rule. */
export interface Lookup {
  /** Has k0.., each key once. */
  relation: string;
  /** Our side of each key. */
  keys: string[];
  breaksWhen: "found" | "missing";
}

export interface Pushdown extends Others {
  warehouse: Warehouse;
  contract: Contract;
  source: TableSource;
  table: RemoteTable;
  scope: Scope;
  rules: Rule[];
  /** For the DuckDB that sets two systems side by side. */
  local: SessionOptions;
  /** A rule with a finding is settled, and is passed over from then on. */
  findings: Map<Rule, Finding>;
  lookups: Map<Rule, Lookup>;
  /** The rules whose failing rows were counted without marking each. */
  counted: Map<Rule, number>;
}

export function columnOf({ table }: Pushdown, name: string): TypedColumn {
  return columnIn(table, name) as TypedColumn;
}

export function isOpen({ findings }: Pushdown): (rule: Rule) => boolean {
  return (rule) => !findings.has(rule);
}

/** Evaluates the open rules together. One whose SQL fails ends in error, and the others still run. */
export function together<Each extends Rule>(
  pushdown: Pushdown,
  rules: Each[],
  evaluate: (rules: Each[]) => Promise<unknown>,
): Promise<void> {
  return halving(rules.filter(isOpen(pushdown)), evaluate, (rule, { message }) => {
    pushdown.findings.set(rule, { status: "error", message });
  });
}
