// A diff for the terminal.
import { plain, styled, wrapped } from "@/cli/terminal";
import { type Diff, SIDES } from "@/lib/model/diff/schema";
import {
  countRows,
  describeKeyFaults,
  describeMethod,
  describeMismatches,
  describeShare,
  ENGINE_NAMES,
  HOW_UNPAIRED,
  isEqual,
  listExamples,
  listMasked,
  listSchemaChanges,
  mismatchRate,
  spellValue,
  splitColumns,
  summarise,
} from "@/lib/model/diff/words";
import { counted, formatCount, formatList, formatRate } from "@/lib/model/format";

const LISTED_NAMES = 8;
/** A longer cell runs on, so that it does not push its whole column out. */
const WIDEST = 48;

function table(headers: string[], rows: string[][], numeric: number[] = []): string[] {
  const widths = headers.map((_, index) =>
    Math.min(WIDEST, Math.max(...[headers, ...rows].map((row) => row[index]?.length ?? 0))),
  );
  const line = (cells: string[]): string =>
    cells
      .map((cell, index) => cell[numeric.includes(index) ? "padStart" : "padEnd"](widths[index] ?? 0))
      .join("  ")
      .trimEnd();
  return [styled("bold", line(headers)), ...rows.map(line)];
}

function namesIn(names: string[]): string {
  return formatList(names.map(spellValue), LISTED_NAMES);
}

function describeSides(diff: Diff): string[] {
  const sides = SIDES.map((side) => {
    const { label, engine, where } = diff[side];
    return `${side.toUpperCase()}    ${plain(label)} (${ENGINE_NAMES[engine]})${where ? ` where ${plain(where.replace(/\s*\n\s*/g, " "))}` : ""}`;
  });
  const leftOut = diff.leftOut.length > 0 ? `. Left out: ${namesIn(diff.leftOut)}` : "";
  return [...sides, `Key  ${diff.key.map(spellValue).join(", ")}${leftOut}`, ...diff.notes.map(plain)];
}

function describeRows(diff: Diff): string[] {
  const lines = [...countRows(diff), { label: "All", a: diff.a.rows, b: diff.b.rows }];
  const faults = describeKeyFaults(diff);
  return [
    ...table(
      ["Rows", "A", "B"],
      lines.map(({ label, a, b }) => [label, formatCount(a), formatCount(b)]),
      [1, 2],
    ),
    ...(faults.length > 0 ? wrapped([...faults, HOW_UNPAIRED].join(" ")).map((line) => styled("yellow", line)) : []),
  ];
}

function describeSchema(diff: Diff): string[] {
  const rows = listSchemaChanges(diff).map(({ name, change, a, b }) => [spellValue(name), change, plain(a), plain(b)]);
  return rows.length > 0 ? table(["Schema", "Change", "A", "B"], rows) : [];
}

function describeColumns(diff: Diff): string[] {
  const { notable, agreeing } = splitColumns(diff);
  if (notable.length === 0 || diff.same + diff.changed === 0) return [];
  const rows = notable.map((column) => [
    spellValue(column.name),
    formatCount(column.mismatches),
    formatRate(mismatchRate(diff, column)),
    describeMismatches(column),
  ]);
  const others = `No mismatch in ${counted(agreeing.length, "other column")}: ${namesIn(agreeing.map(({ name }) => name))}.`;
  return [
    ...table(["Column", "Mismatches", "Rate", ""], rows, [1, 2]),
    ...(agreeing.length > 0 ? wrapped(others) : []),
  ];
}

function describeExamples(diff: Diff): string[][] {
  const blocks = listExamples(diff).map((examples) => {
    const { title, column, headers, rows } = examples;
    const lines = table(
      [...diff.key.map(spellValue), ...headers],
      rows.map((row) => row.map(spellValue)),
    );
    const heading = column === undefined ? title : `${title} ${spellValue(column)}`;
    return [`${styled("bold", heading)} (${describeShare(examples)})`, ...lines.map((line) => `  ${line}`)];
  });
  const masked = listMasked(diff);
  const hint = `The values of ${namesIn(masked)} are masked. --reveal shows them in your terminal, and --contract shows the columns that it lists without pii.`;
  return masked.length > 0 ? [...blocks, wrapped(hint).map((line) => styled("dim", line))] : blocks;
}

/** The verdict comes last, where it stays on the screen. */
export function describeDiff(diff: Diff): string {
  const verdict = isEqual(diff) ? styled(["bold", "green"], "Equal.") : styled(["bold", "red"], "Different.");
  const blocks = [
    describeSides(diff),
    describeRows(diff),
    describeSchema(diff),
    describeColumns(diff),
    ...describeExamples(diff),
    [`${verdict} ${summarise(diff)} ${styled("dim", `${describeMethod(diff)}.`)}`],
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}
