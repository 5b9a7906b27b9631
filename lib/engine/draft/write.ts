// A draft as the YAML file that a person goes on to edit.
import { inline } from "@/lib/model/contract/inline";
import { counted } from "@/lib/model/format";
import type { Draft } from "./draft";
import type { DraftColumn } from "./suggest";

/** A header can hold a line break, which would end the comment. */
function comment(text: string): string {
  return `# ${text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ")}`;
}

function columnLines({ name, column, notes }: DraftColumn, width: number): string[] {
  if (!column) return [comment(`${name} is left out: ${notes.join(", ")}.`)];
  const settings = { ...column, min: column.min && Number(column.min) };
  return [...notes.map(comment), `${`${inline(name)}:`.padEnd(width)} ${inline(settings)}`];
}

export function writeDraft(draft: Draft, dataset: string, schemaUrl: string): string {
  const { source, columns, rows, files, malformedLines } = draft;
  const width = Math.min(24, Math.max(...columns.map(({ name }) => inline(name).length + 1)));
  const lines = [
    `# yaml-language-server: $schema=${schemaUrl}`,
    comment(
      `A starting point, from ${counted(rows, "row")} in ${counted(files, "file")}. Keep the rules that should always hold.`,
    ),
    malformedLines > 0 && comment(`A check will quarantine ${counted(malformedLines, "malformed line")}.`),
    `dataset: ${inline(dataset)}`,
    "# owner: your-team",
    `source: ${inline(source)}`,
    !source.table && `# target: { path: accepted/${dataset.replace(/[^\w.]+/g, "_")} }  # where the accepted rows go`,
    columns.some(({ column }) => column?.type === "timestamp") &&
      "# timezone: Europe/Paris  # for times without an offset; UTC unless set",
    "",
    source.table
      ? "# The rules only warn. To enforce a column's rules, change its action to fail."
      : "# A value that does not fit its type is quarantined. The other rules only warn, until you\n# change the column's action to drop, quarantine or fail.",
    "columns:",
    ...columns.flatMap((column) => columnLines(column, width)).map((line) => `  ${line}`),
    "",
    "rowCount: { min: 1, action: warn }",
    !source.table && "# maxDropRate: 5%  # stop a load that would lose more rows than this",
  ];
  return `${lines.filter((line) => line !== false).join("\n")}\n`;
}
