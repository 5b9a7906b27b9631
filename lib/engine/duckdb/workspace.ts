// One evaluation in progress, and the views of its rows.
import { authoredSql, type PlannedColumn } from "@/lib/engine/plan";
import { quoteName } from "@/lib/engine/sql";
import type { Finding } from "@/lib/engine/verdicts";
import type { Rule } from "@/lib/model/contract/rules";
import { type Guesses, withGuesses } from "./guesses";
import type { Reach } from "./read/other";
import { columnIn, ROW, type Table, type TableColumn } from "./read/table";

export interface Workspace extends Reach {
  table: Table;
  rules: Rule[];
  /** A rule with a finding is settled, and is passed over from then on. */
  findings: Map<Rule, Finding>;
  guesses: Guesses;
  /** Holds a ROW and a `rule`, by its position in `rules`, for each time that a row breaks one. */
  breaks: string;
  /** Holds the ROW of each dropped or quarantined row, once they are known and if there are any. */
  removed?: string;
}

export type Rows = "received" | "remaining";

/** Some of a table's rows, and the families of its columns there. */
export interface View {
  relation: string;
  columnOf(name: string): PlannedColumn;
}

/** The rows as they are published. */
export function plainView({ table, removed }: Workspace, rows: Rows): View {
  return {
    relation:
      rows === "remaining" && removed ? `(FROM ${table.relation} ANTI JOIN ${removed} USING (${ROW}))` : table.relation,
    columnOf: (name) => columnIn(table, name) as TableColumn,
  };
}

/** The rows with guessed types, to compute with. */
export function guessedView(workspace: Workspace, rows: Rows): View {
  const { table, guesses } = workspace;
  const plain = plainView(workspace, rows);
  return {
    relation: withGuesses(plain.relation, guesses),
    columnOf: (name) => guesses.typed.get(columnIn(table, name)?.name ?? "") ?? plain.columnOf(name),
  };
}

/** DuckDB takes a bare `Amount (EUR)` for a call, and says only that there is no such function. */
function adviseQuoting({ columns }: Table, rule: Rule): string {
  const bare = authoredSql(rule)
    .join("\n")
    .replace(/"[^"]*"|'[^']*'/g, "")
    .toLowerCase();
  const column = columns.find(({ name }) => /\p{L}.*[^\p{L}\p{N}_]/u.test(name) && bare.includes(name.toLowerCase()));
  return column ? ` In SQL, write ${quoteName(column.name)} with its double quotes.` : "";
}

export function endInError(workspace: Workspace, rule: Rule, message: string): void {
  workspace.findings.set(rule, { status: "error", message: message + adviseQuoting(workspace.table, rule) });
}

/** A list for IN, of the rules' positions in `breaks`. */
export function positionsOf({ rules }: Workspace, wanted: (rule: Rule) => boolean): string {
  return `(${rules.flatMap((rule, position) => (wanted(rule) ? position : [])).join(", ") || "NULL"})`;
}
