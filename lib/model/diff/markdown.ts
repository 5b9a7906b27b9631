// The report for a release review. Every text of a user's is in a code span, where it can be no link, mention or markup.
import { counted, formatCount, formatRate, formatTime } from "@/lib/model/format";
import { type Diff, SIDES } from "./schema";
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
} from "./words";

function span(line: string): string {
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + line + padding + fence;
}

function code(text: string | null): string {
  return text === null ? "_NULL_" : span(spellValue(text));
}

function codeList(names: string[]): string {
  return names.map(code).join(", ");
}

/** For our own words, which another program that sends a diff could have filled with anything. */
function prose(text: string): string {
  return /^[\w ,;%±+-]*$/.test(text.replace(/\.(?=\d)/g, "")) && !text.includes("_") ? text : code(text);
}

/** Renderers disagree on a backslash before an escaped pipe, so a space of no width parts the two. */
function table(headers: string[], rows: string[][], numeric: number[] = []): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("\\|", "\\\u200b|").replaceAll("|", "\\|")).join(" | ")} |`;
  const rule = headers.map((_, index) => (numeric.includes(index) ? "---:" : "---"));
  return [headers, rule, ...rows].map(line).join("\n");
}

function sidesSection(diff: Diff): string {
  const lines = SIDES.map((side) => {
    const { label, engine, where } = diff[side];
    const scope = where ? ` where ${code(where.replace(/\s*\n\s*/g, " "))}` : "";
    return `- **${side.toUpperCase()}:** ${code(label)} (${ENGINE_NAMES[engine]})${scope}`;
  });
  lines.push(`- **Key:** ${codeList(diff.key)}`);
  if (diff.leftOut.length > 0) lines.push(`- **Left out:** ${codeList(diff.leftOut)}`);
  return [...lines, ...diff.notes.map((note) => `- **Note:** ${code(note)}`)].join("\n");
}

function rowsSection(diff: Diff): string[] {
  const lines = [...countRows(diff), { label: "**All**", a: diff.a.rows, b: diff.b.rows }];
  const faults = describeKeyFaults(diff);
  return [
    "### Rows",
    table(
      ["Rows", "A", "B"],
      lines.map(({ label, a, b }) => [label, formatCount(a), formatCount(b)]),
      [1, 2],
    ),
    ...(faults.length > 0 ? [[...faults, HOW_UNPAIRED].join(" ")] : []),
  ];
}

function schemaSection(diff: Diff): string[] {
  const rows = listSchemaChanges(diff).map(({ name, change, a, b }) => [
    code(name),
    change,
    a && code(a),
    b && code(b),
  ]);
  return rows.length > 0 ? ["### Schema", table(["Column", "Change", "A", "B"], rows)] : [];
}

function columnsSection(diff: Diff): string[] {
  const { notable, agreeing } = splitColumns(diff);
  if (diff.same + diff.changed === 0 || notable.length + agreeing.length === 0) return [];
  const rows = notable.map((column) => [
    code(column.name),
    formatCount(column.mismatches),
    formatRate(mismatchRate(diff, column)),
    prose(describeMismatches(column)),
  ]);
  const names = codeList(agreeing.map(({ name }) => name));
  return [
    "### Columns",
    ...(rows.length > 0 ? [table(["Column", "Mismatches", "Rate", "Details"], rows, [1, 2])] : []),
    ...(names ? [`No mismatch in ${counted(agreeing.length, "column")}: ${names}.`] : []),
  ];
}

function examplesSection(diff: Diff): string[] {
  const blocks = listExamples(diff).flatMap((examples) => {
    const { title, column, headers, rows } = examples;
    return [
      `**${title}**${column === undefined ? "" : ` ${code(column)}`} (${describeShare(examples)})`,
      table(
        [...diff.key.map(code), ...headers],
        rows.map((row) => row.map(code)),
      ),
    ];
  });
  const masked = listMasked(diff);
  if (masked.length > 0) blocks.push(`The values of ${codeList(masked)} are masked.`);
  return blocks.length > 0 ? ["### Examples", ...blocks] : [];
}

/** `link` is the address of its page. */
export function diffToMarkdown(diff: Diff, link?: string): string {
  const blocks = [
    `## Table diff: ${isEqual(diff) ? "equal" : "different"}`,
    summarise(diff),
    sidesSection(diff),
    ...rowsSection(diff),
    ...schemaSection(diff),
    ...columnsSection(diff),
    ...examplesSection(diff),
    `${describeMethod(diff)} by Sluice, ${formatTime(diff.at)}.${link ? ` <${link}>` : ""}`,
  ];
  return `${blocks.join("\n\n")}\n`;
}
