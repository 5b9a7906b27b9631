import { plain, styled } from "@/cli/terminal";
import { counted, formatCount } from "@/lib/model/format";
import type { ImportAccount } from "@/lib/model/views/imports";

export interface Failure {
  code: string;
  message: string;
}

export type Outcome = { file: string } & ({ account: ImportAccount } | { error: Failure });

function describeCounts(lines: ImportAccount["lines"]): string[] {
  const width = Math.max(...lines.map(({ what }) => what.length));
  const digits = Math.max(...lines.map(({ added }) => formatCount(added).length));
  return lines.map(({ what, added, known }) => {
    const already = known > 0 ? styled("dim", `, ${formatCount(known)} already known`) : "";
    return `${plain(what).padEnd(width)}  ${formatCount(added).padStart(digits)} added${already}`;
  });
}

export function describeOutcome(outcome: Outcome): string {
  const file = styled("bold", plain(outcome.file));
  if ("error" in outcome) return `${styled("red", "✗")} ${file}\n    ${plain(outcome.error.message)}`;
  const { format, environments, lines, skipped, notes } = outcome.account;
  const into = environments.length > 0 ? `, into ${environments.join(", ")}` : "";
  return [
    `${styled("green", "✓")} ${file} ${styled("dim", plain(`(${format}${into})`))}`,
    ...describeCounts(lines),
    ...skipped.map(({ count, reason }) => `${styled("yellow", `Skipped ${formatCount(count)}:`)} ${plain(reason)}`),
    ...notes.map(plain),
  ].join("\n    ");
}

export function describeTotal(outcomes: Outcome[], url: string): string {
  const imported = outcomes.filter((outcome) => "account" in outcome).length;
  if (imported === 0) return "Nothing was imported.";
  const share = imported < outcomes.length ? `${formatCount(imported)} of ` : "";
  return `Imported ${share}${counted(outcomes.length, "file")}. See ${url}`;
}
