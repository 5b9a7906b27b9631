import type { SourceFile } from "@/lib/engine/files/find";
import { noFiles } from "@/lib/engine/files/find";
import { authoredSql, columnsNamedBy, type PlannedColumn, wordsIn } from "@/lib/engine/plan";
import { quoteName } from "@/lib/engine/sql";
import type { Finding } from "@/lib/engine/verdicts";
import { isBounded } from "@/lib/model/contract/bounds";
import { suggest } from "@/lib/model/contract/faults";
import type { Rule } from "@/lib/model/contract/rules";
import type { Source } from "@/lib/model/contract/schema";
import { isSluiceError } from "@/lib/model/errors";
import { familyOf, storageOf } from "./dialect";
import { guessType } from "./read/guess";
import { readSource } from "./read/source";
import { type ReadRequest, ROW, type Table, type TableColumn } from "./read/table";
import { QueryError, type Session } from "./session";

/** Some of a table's rows, and the families of its columns there. */
export interface View {
  relation: string;
  columnOf(name: string): PlannedColumn;
}

/** One evaluation in progress. */
export interface Workspace {
  session: Session;
  table: Table;
  rules: Rule[];
  /** A rule with a finding is settled, and is passed over from then on. */
  findings: Map<Rule, Finding>;
  /** Typed values for the undeclared text columns that rules compute with. */
  guessed: Map<string, TableColumn & { value: string }>;
  /** Holds a ROW and a `rule`, by its position in `rules`, for each time that a row breaks one. */
  breaks: string;
  /** Holds the ROW of each dropped or quarantined row, once they are known and if there are any. */
  removed?: string;
  /** The folder that the contract's paths are relative to, and the files of each other source that it names. */
  base: string;
  otherFiles: Map<Source, SourceFile[]>;
}

export function columnIn({ columns }: Table, name: string): TableColumn | undefined {
  return columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
}

function computesWith(rule: Rule): string[] {
  const compares = rule.test === "freshness" || (rule.test === "values" && isBounded(rule));
  return [...wordsIn(authoredSql(rule)), ...(compares ? columnsNamedBy(rule) : [])];
}

/** In a text file `high > low` would compare text, and '10' > '9' is false. */
export async function guessColumns(
  session: Session,
  table: Table,
  names: string[],
  declared: ReadRequest["declared"],
): Promise<Workspace["guessed"]> {
  const guessed: Workspace["guessed"] = new Map();
  const columns = new Set(table.isText ? names.flatMap((name) => columnIn(table, name) ?? []) : []);
  for (const { name } of columns) {
    const guess = declared.get(name)?.type ? undefined : await guessType(session, table, name);
    if (guess)
      guessed.set(name, {
        name,
        value: guess.value,
        storage: storageOf(guess.type),
        family: familyOf(storageOf(guess.type)),
      });
  }
  return guessed;
}

export function namesComputedWith(rules: Rule[]): string[] {
  return rules.flatMap(computesWith);
}

export function withGuesses(relation: string, guessed: Workspace["guessed"]): string {
  if (guessed.size === 0) return relation;
  return `(SELECT * REPLACE (${Array.from(guessed.values(), ({ name, value }) => `${value} AS ${quoteName(name)}`).join(", ")}) FROM ${relation})`;
}

export type Rows = "received" | "remaining";

function viewOf({ table, guessed, removed }: Workspace, rows: Rows, guessing: boolean): View {
  const base =
    rows === "remaining" && removed ? `(FROM ${table.relation} ANTI JOIN ${removed} USING (${ROW}))` : table.relation;
  const columnOf = (name: string): PlannedColumn => {
    const column = columnIn(table, name) as TableColumn;
    return (guessing && guessed.get(column.name)) || column;
  };
  return { relation: guessing ? withGuesses(base, guessed) : base, columnOf };
}

export function plainRows(workspace: Workspace, rows: Rows): string {
  return viewOf(workspace, rows, false).relation;
}

export function fail(workspace: Workspace, rule: Rule, message: string): void {
  workspace.findings.set(rule, { status: "error", message });
}

/** A column that has vanished is a result of the rules that name it. */
export function failRulesWithoutColumns(workspace: Workspace): void {
  const { table, rules } = workspace;
  for (const rule of rules) {
    const absent = columnsNamedBy(rule).find((name) => !columnIn(table, name));
    if (!absent) continue;
    const hint = table.schema.missing.includes(absent)
      ? suggest(absent, table.schema.extra)
      : suggest(
          absent,
          table.columns.map(({ name }) => name),
        );
    fail(workspace, rule, `There is no column named "${absent}".${hint.includes("Did you mean") ? hint : ""}`);
  }
}

function isRuleFault(error: unknown): error is Error {
  return (
    error instanceof QueryError || (isSluiceError(error) && (error.code === "invalid" || error.code === "not_found"))
  );
}

function explain({ table, guessed }: Workspace, { message }: Error): string {
  const comparesText = table.isText && /^Binder Error.*VARCHAR/.test(message);
  const hint =
    guessed.size > 0
      ? "declare the types of its columns"
      : "a column with no declared type is text unless all its values are numbers or dates";
  return comparesText ? `${message} (${hint}).` : message;
}

/**
 * Evaluates rules together, in one statement where it can. If that fails they are halved until the one at fault
 * stands alone, so that it ends in error and the others still run.
 */
export async function together<Each extends Rule>(
  workspace: Workspace,
  given: Each[],
  rows: Rows,
  evaluate: (rules: Each[], view: View) => Promise<unknown>,
): Promise<void> {
  const usesGuesses = (rule: Rule): boolean =>
    computesWith(rule).some((name) => workspace.guessed.has(columnIn(workspace.table, name)?.name ?? ""));

  async function attempt(rules: Each[], [view, ...fallbacks]: View[], earlier?: Error): Promise<void> {
    if (rules.length === 0 || !view) return;
    try {
      await evaluate(rules, view);
    } catch (error) {
      if (!isRuleFault(error)) throw error;
      const half = Math.ceil(rules.length / 2);
      if (rules.length > 1)
        for (const some of [rules.slice(0, half), rules.slice(half)]) await attempt(some, [view, ...fallbacks]);
      else if (fallbacks.length > 0) await attempt(rules, fallbacks, earlier ?? error);
      else fail(workspace, rules[0] as Each, explain(workspace, earlier ?? error));
    }
  }

  // OFFSET keeps a rule from being pushed below the join, where a removed row could make it throw.
  const orFenced = (view: View): View[] =>
    rows === "remaining" && workspace.removed
      ? [view, { ...view, relation: `(FROM ${view.relation} OFFSET 0)` }]
      : [view];
  const plain = orFenced(viewOf(workspace, rows, false));
  const open = given.filter((rule) => !workspace.findings.has(rule));
  await attempt(
    open.filter((rule) => !usesGuesses(rule)),
    plain,
  );
  // A guess can be wrong for the rule, as a number is for LIKE. The text is then tried.
  await attempt(open.filter(usesGuesses), [...orFenced(viewOf(workspace, rows, true)), ...plain]);
}

export function readOther(workspace: Workspace, request: Omit<ReadRequest, "files">): Promise<Table> {
  const files = workspace.otherFiles.get(request.source) ?? [];
  if (files.length === 0) throw noFiles(request.source, workspace.base);
  return readSource(workspace.session, { ...request, files });
}
