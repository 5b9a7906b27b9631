import { counted, formatCount, formatList, formatRate } from "@/lib/model/format";
import { describeRange } from "@/lib/model/ranges";
import type { Effect, Evidence, Span } from "@/lib/model/views/promotions";

/** "12", or "3 to 12". */
export function formatSpan({ least, most }: Span, format: (count: number) => string = formatCount): string {
  return format(least) === format(most) ? format(most) : `${format(least)} to ${format(most)}`;
}

/** What the history holds. */
export function describeHistory({ range, loads, audits, runsBroken, rowsBroken }: Evidence): string {
  if (loads + audits === 0) return `There is no run to judge by ${describeRange(range)}.`;
  const runs = counted(loads + audits, audits === 0 ? "load" : loads === 0 ? "audit" : "run");
  if (runsBroken === 0) return `It was broken in none of ${runs} ${describeRange(range)}.`;
  const subject = rowsBroken > 0 ? `${counted(rowsBroken, "row")} broke it` : "It was broken";
  return `${subject} in ${formatCount(runsBroken)} of ${runs} ${describeRange(range)}.`;
}

/** The same for quarantine and drop, which remove the same rows. */
export function describeOverLimit({ loads, dropLimit, effects }: Evidence): string | undefined {
  const over = effects.find(({ action }) => action === "drop")?.loadsOverLimit;
  if (!over?.most) return undefined;
  const which = `${formatSpan(over)} of ${counted(loads, "load")}`;
  return `Removing them would have put ${which} over the drop limit of ${formatRate(dropLimit)}, which closes the gate.`;
}

/** "It would have removed 3 to 12 rows and stopped none of 30 loads." */
export function describeEffect(evidence: Evidence, action: Effect["action"]): string {
  const { loads, audits, effects } = evidence;
  const effect = effects.find((each) => each.action === action);
  if (!effect || loads + audits === 0) return "There was no run to judge by.";
  const { rowsRemoved, loadsStopped, runsFailed } = effect;
  const parts = [
    action !== "fail" && `removed ${formatSpan(rowsRemoved)} ${rowsRemoved.most === 1 ? "row" : "rows"}`,
    loads > 0 && `stopped ${loadsStopped.most === 0 ? "none" : formatSpan(loadsStopped)} of ${counted(loads, "load")}`,
    (loads === 0 || runsFailed > 0) && `failed ${counted(runsFailed, loads === 0 ? "audit" : "run")}`,
  ];
  const overLimit = action !== "fail" && describeOverLimit(evidence);
  return `It would have ${formatList(parts.filter((part) => part !== false))}.${overLimit ? ` ${overLimit}` : ""}`;
}

/** What the figures leave out, or rest on. */
export function describeCaveats({ leftOut, runsInError, runsUncounted, effects }: Evidence): string[] {
  const left = [
    leftOut.stopped > 0 && counted(leftOut.stopped, "stopped load"),
    leftOut.replaced > 0 && counted(leftOut.replaced, "replaced load"),
    leftOut.otherRule > 0 && `${counted(leftOut.otherRule, "run")} in which the rule was different`,
  ].filter((part) => part !== false);
  const hasSpans = effects.some(({ rowsRemoved, loadsStopped }) =>
    [rowsRemoved, loadsStopped].some(({ least, most }) => least !== most),
  );
  return [
    hasSpans && "A range means that some of these rows may already be removed by another rule.",
    runsInError > 0 &&
      `It could not be evaluated in ${counted(runsInError, "run")}, which stops a load unless the check only warns.`,
    runsUncounted > 0 && `It warned without a count of rows in ${counted(runsUncounted, "run")}.`,
    left.length > 0 && `Left out: ${formatList(left)}.`,
  ].filter((sentence) => sentence !== false);
}
