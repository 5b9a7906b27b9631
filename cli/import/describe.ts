import { plain, styled } from "@/cli/terminal";
import { counted, formatCount } from "@/lib/model/format";
import type { FileAccount } from "@/lib/model/views/namesakes";

export interface Failure {
  code: string;
  message: string;
}

export type Outcome = { file: string } & ({ account: FileAccount } | { error: Failure });

function describeCounts(lines: FileAccount["lines"]): string[] {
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
  const { format, environments, lines, skipped, notes, merges } = outcome.account;
  const into = environments.length > 0 ? `, into ${environments.join(", ")}` : "";
  return [
    `${styled("green", "✓")} ${file} ${styled("dim", plain(`(${format}${into})`))}`,
    ...describeCounts(lines),
    ...skipped.map(({ count, reason }) => `${styled("yellow", `Skipped ${formatCount(count)}:`)} ${plain(reason)}`),
    ...merges.map(
      ({ from, into, reason }) => `${styled("yellow", "Same table?")} ${plain(`${from} and ${into}: ${reason}`)}`,
    ),
    ...notes.map(plain),
  ].join("\n    ");
}

export function describeTotal(outcomes: Outcome[], url: string): string {
  const imported = outcomes.filter((outcome) => "account" in outcome).length;
  if (imported === 0) return "Nothing was imported.";
  const share = imported < outcomes.length ? `${formatCount(imported)} of ` : "";
  const suggests = outcomes.some((outcome) => "account" in outcome && outcome.account.merges.length > 0);
  const merges = suggests ? `\nMerge or dismiss the suggestions at ${url}/merges` : "";
  return `Imported ${share}${counted(outcomes.length, "file")}. See ${url}${merges}`;
}
