// Keeps one rule's fault from costing the others their results.
import { halving } from "@/lib/engine/halving";
import { namesComputedWith } from "@/lib/engine/plan";
import type { Rule } from "@/lib/model/contract/rules";
import { columnIn, noSuchColumn, ROW } from "./read/table";
import { endInError, guessedView, plainView, type Rows, type View, type Workspace } from "./workspace";

function explain({ table }: Workspace, { message }: Error): string {
  const [, unknown] = /^Binder Error: Referenced column "(.+?)" (?:was )?not found/.exec(message) ?? [];
  if (unknown && !columnIn(table, unknown)) return noSuchColumn(table, unknown);
  if (message.includes(`"${ROW}" must appear in the GROUP BY`))
    return "A condition judges one row at a time. For an aggregate, use a measure.";
  const comparesText = table.isText && /^Binder Error.*VARCHAR/.test(message);
  return comparesText ? `${message.replace(/\.$/, "")}. Declare the types of its columns.` : message;
}

/** Evaluates rules in one statement where it can. One whose SQL fails ends in error, and the others still run. */
export async function together<Each extends Rule>(
  workspace: Workspace,
  given: Each[],
  rows: Rows,
  evaluate: (rules: Each[], view: View) => Promise<unknown>,
): Promise<void> {
  const { table, guesses, findings, removed } = workspace;

  async function attempt(rules: Each[], views: View[], firstError?: Error): Promise<void> {
    const [view, ...fallbacks] = views;
    await halving(
      rules,
      (some) => evaluate(some, view as View),
      (rule, error) =>
        fallbacks.length > 0
          ? attempt([rule], fallbacks, firstError ?? error)
          : endInError(workspace, rule, explain(workspace, firstError ?? error)),
    );
  }

  // OFFSET keeps a rule from being pushed below the join, where a removed row could make it throw.
  const orFenced = (view: View): View[] =>
    rows === "remaining" && removed ? [view, { ...view, relation: `(FROM ${view.relation} OFFSET 0)` }] : [view];
  const usesGuesses = (rule: Rule): boolean =>
    namesComputedWith(rule).some((name) => guesses.typed.has(columnIn(table, name)?.name ?? ""));
  const open = given.filter((rule) => !findings.has(rule));
  const [guessing, others] = [open.filter(usesGuesses), open.filter((rule) => !usesGuesses(rule))];
  const plain = orFenced(plainView(workspace, rows));
  await attempt(others, plain);
  // A guess can be wrong for the rule, as a number is for LIKE. The text is then tried.
  await attempt(guessing, [...orFenced(guessedView(workspace, rows)), ...plain]);
}
