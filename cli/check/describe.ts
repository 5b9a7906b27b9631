// The report that a person reads.
import { relative } from "node:path";
import { plain, styled } from "@/cli/terminal";
import type { Checked } from "@/lib/engine/check-delivery";
import { ONLY_DELIVERY } from "@/lib/engine/files/deliveries";
import type { Finished } from "@/lib/engine/request";
import { outcomeOf } from "@/lib/engine/verdicts";
import { groupBy } from "@/lib/model/collections";
import type { Comparison } from "@/lib/model/comparison";
import { counted, formatCount, formatList, formatRate } from "@/lib/model/format";
import { dropRate, type Ledger } from "@/lib/model/ledger";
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
const INDENT = "      ";

function describeLedger(rows: Ledger): string {
  const removed = [
    rows.dropped > 0 && `${formatCount(rows.dropped)} dropped`,
    rows.quarantined > 0 && `${formatCount(rows.quarantined)} quarantined`,
  ].filter(Boolean);
  if (removed.length === 0) return rows.received === 0 ? "no rows" : `all ${counted(rows.received, "row")}`;
  return `${formatCount(rows.accepted)} of ${counted(rows.received, "row")} (${removed.join(", ")}: a drop rate of ${formatRate(dropRate(rows))})`;
}

function headline({ mode, rows, stopped, total, checks }: Run, publishedTo: string | undefined): string {
  const outcome = outcomeOf(checks);
  const lead = (word: string): string =>
    styled(["bold", outcome === "ok" ? "green" : outcome === "badData" ? "red" : "magenta"], word);
  if (mode === "audit") {
    const word = { ok: "Passed.", badData: "Failed.", couldNotTell: "Could not tell." }[outcome];
    return total === undefined ? lead(word) : `${lead(word)} Audited ${counted(total, "row")}.`;
  }
  if (stopped || !rows)
    return `${lead("Stopped.")} Nothing was published.${rows ? ` It would have accepted ${describeLedger(rows)}.` : ""}`;
  return publishedTo
    ? `${lead("Published")} ${describeLedger(rows)} to ${plain(relative(".", publishedTo) || ".")}.`
    : `${lead("Accepted")} ${describeLedger(rows)}.`;
}

function describeDifferences({ differences, more }: Comparison): string[] {
  if (differences.length < 2) return [];
  const shown = differences.slice(0, DIFFERENCES_SHOWN);
  const cells = [
    ["key", "measure", "expected", "loaded", "difference"],
    ...shown.map(({ key, measure, expected, loaded, difference }) => [
      plain(key),
      plain(measure),
      expected ?? "missing",
      loaded ?? "missing",
      difference ?? "",
    ]),
  ];
  const widths = cells[0]?.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0))) ?? [];
  const lines = cells.map((row) =>
    row.map((cell, column) => cell[column < 2 ? "padEnd" : "padStart"](widths[column] ?? 0)).join("  "),
  );
  const unlisted = differences.length - shown.length + more;
  return [
    styled("dim", lines[0] ?? ""),
    ...lines.slice(1),
    ...(unlisted > 0 ? [`and ${formatCount(unlisted)} more`] : []),
  ];
}

function markOf(status: Status): string {
  const [mark, colour] = MARKS[status];
  return styled(colour, mark);
}

function describeChecks({ run, origins }: Checked, runbook: Record<string, string>): string[] {
  const isNotable = ({ status, failed }: CheckResult): boolean =>
    status !== "skipped" && (status !== "pass" || Boolean(failed));
  const notable = run.checks.filter(isNotable).sort((a, b) => severityOf(b.status) - severityOf(a.status));
  // One cause often ends many checks in error.
  const groups = [
    ...groupBy(notable, ({ name, status, message }) => (status === "error" ? message : `check ${name}`)).values(),
  ];
  const labels = groups.map((same) => plain(formatList(same.map(({ name }) => name))));
  const width = Math.min(32, Math.max(0, ...labels.map(({ length }) => length)));
  const lines = groups.flatMap(([first], index) => {
    const { name, status, action = "", message = "", comparison } = first as CheckResult;
    const origin = origins.get(name);
    const step = status !== "pass" && Object.hasOwn(runbook, name) ? runbook[name] : undefined;
    const details = [
      ...(comparison ? describeDifferences(comparison) : []),
      ...(step
        ?.trim()
        .split("\n")
        .map((line) => styled("cyan", `→ ${plain(line)}`)) ?? []),
    ];
    const what = styled("dim", (status === "error" ? status : action).padEnd(10));
    return [
      `  ${markOf(status)} ${styled("bold", labels[index]?.padEnd(width) ?? "")}  ${what}  ${plain(message)}${origin ? styled("dim", ` First at ${plain(origin)}`) : ""}`,
      ...details.map((line) => INDENT + line),
    ];
  });
  const passing = run.checks.filter((check) => check.status === "pass" && !isNotable(check)).length;
  return passing > 0
    ? [
        ...lines,
        `  ${markOf("pass")} ${counted(passing, lines.length > 0 ? "other check passes" : "check passes", lines.length > 0 ? "other checks pass" : "checks pass")}`,
      ]
    : lines;
}

export function describeRun(checked: Finished, runbook: Record<string, string>): string {
  const { run, files, notes } = checked;
  const isNamed = run.delivery !== undefined && run.delivery !== ONLY_DELIVERY && run.delivery !== files[0];
  const read = `${files.length > 2 ? counted(files.length, "file") : files.join(", ")}${notes.length > 0 ? `, read with ${formatList(notes, 9)}` : ""}`;
  return [
    `${styled("bold", plain(run.dataset))}${isNamed ? `, delivery ${plain(run.delivery ?? "")}` : ""}  ${styled("dim", plain(read))}`,
    headline(run, checked.publishedTo),
    ...describeChecks(checked, runbook),
    "",
  ].join("\n");
}
