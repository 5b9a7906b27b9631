// The checks of a run that are worth a line, worst first.
import { plain, styled, wrapped } from "@/cli/terminal";
import type { Checked } from "@/lib/engine/check-delivery";
import { groupBy } from "@/lib/model/collections";
import type { Comparison } from "@/lib/model/comparison";
import { counted, formatCount, formatList } from "@/lib/model/format";
import type { CheckResult, Run } from "@/lib/model/report";
import { type Status, severityOf } from "@/lib/model/vocabulary";

const MARKS: Record<Status, [mark: string, colour: Parameters<typeof styled>[0]]> = {
  fail: ["✗", "red"],
  error: ["?", "magenta"],
  warn: ["!", "yellow"],
  pass: ["✓", "green"],
  skipped: ["-", "dim"],
};
const DIFFERENCES_SHOWN = 10;
const WIDEST_NAME = 28;
const INDENT = "      ";

function markOf(status: Status): string {
  const [mark, colour] = MARKS[status];
  return styled(colour, mark);
}

/** A single difference is in the check's message already. */
function describeDifferences({ differences, more }: Comparison): string[] {
  if (differences.length < 2) return [];
  const shown = differences.slice(0, DIFFERENCES_SHOWN);
  const cells = [
    ["key", "measure", "expected", "loaded", "difference"],
    ...shown.map(({ key, measure, expected, loaded, difference }) =>
      [key, measure, expected, loaded, difference].map((cell) => plain(cell ?? "missing")),
    ),
  ];
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const [header = "", ...lines] = cells.map((row) =>
    row.map((cell, column) => cell[column < 2 ? "padEnd" : "padStart"](widthOf(column))).join("  "),
  );
  const unlisted = differences.length - shown.length + more;
  return [styled("dim", header), ...lines, ...(unlisted > 0 ? [`and ${formatCount(unlisted)} more`] : [])];
}

function describeStep(step: string): string[] {
  const lines = step
    .trim()
    .split("\n")
    .flatMap((line) => wrapped(plain(line), INDENT.length + 2));
  return lines.map((line, index) => styled("cyan", `${index === 0 ? "→" : " "} ${line}`));
}

/** What became of the rows, or else the status. */
function fateOf({ status, action }: CheckResult, { mode, stopped }: Run): string {
  const isRouted = mode === "load" && status !== "error" && (action === "drop" || action === "quarantine");
  if (isRouted) return stopped ? action : { drop: "dropped", quarantine: "quarantined" }[action];
  return { fail: "failed", error: "error", warn: "warning", pass: "tolerated", skipped: "" }[status];
}

function isNotable({ status, failed }: CheckResult): boolean {
  return status !== "skipped" && (status !== "pass" || Boolean(failed));
}

export function describeChecks(
  { run, origins }: Pick<Checked, "run" | "origins">,
  runbook: Record<string, string>,
): string[] {
  const notable = run.checks.filter(isNotable).sort((a, b) => severityOf(b.status) - severityOf(a.status));
  // One cause often ends many checks in error.
  const groups = groupBy(notable, ({ name, status, message }) => (status === "error" ? message : `check ${name}`));
  const entries = Array.from(groups.values(), (same) => {
    const check = same[0] as CheckResult;
    return {
      check,
      label: plain(
        formatList(
          same.map(({ name }) => name),
          1,
        ),
      ),
      fate: fateOf(check, run),
    };
  });
  const labelWidth = Math.min(WIDEST_NAME, Math.max(...entries.map(({ label }) => label.length)));
  const fateWidth = Math.max(...entries.map(({ fate }) => fate.length));
  const margin = labelWidth + fateWidth + 8;

  const lines = entries.flatMap(({ check: { name, status, message = "", comparison }, label, fate }) => {
    const origin = origins.has(name) ? ` First at ${origins.get(name)}` : "";
    const [first, ...rest] = wrapped(plain(message + origin), margin + Math.max(0, label.length - labelWidth));
    const step = status !== "pass" && Object.hasOwn(runbook, name) ? runbook[name] : undefined;
    const details = [...(comparison ? describeDifferences(comparison) : []), ...(step ? describeStep(step) : [])];
    return [
      `  ${markOf(status)} ${styled("bold", label.padEnd(labelWidth))}  ${styled("dim", fate.padEnd(fateWidth))}  ${first}`,
      ...rest.map((line) => " ".repeat(margin) + line),
      ...details.map((line) => INDENT + line),
    ];
  });
  const passing = run.checks.filter((check) => check.status === "pass" && !isNotable(check)).length;
  const other = lines.length > 0 ? "other " : "";
  const passes = `  ${markOf("pass")} ${counted(passing, `${other}check passes`, `${other}checks pass`)}`;
  return passing > 0 ? [...lines, passes] : lines;
}
