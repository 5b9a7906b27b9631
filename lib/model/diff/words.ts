// The sentences and figures that the terminal, the report and the page share. None holds a user's text unless it says so.
import { counted, formatCount, formatList, formatRate } from "@/lib/model/format";
import { type Diff, type DiffColumn, type DiffSide, type JudgedDiff, SIDES } from "./schema";

export const ENGINE_NAMES: Record<DiffSide["engine"], string> = {
  postgresql: "PostgreSQL",
  trino: "Trino",
  databricks: "Databricks",
  duckdb: "DuckDB",
  csv: "CSV",
  jsonl: "JSON lines",
  parquet: "Parquet",
};

export function diffLink(id: number): string {
  return `/diffs/${id}`;
}

export function isSchemaDifference({ change }: DiffColumn): boolean {
  return change !== null && change !== "type";
}

export function isCompared({ key }: Diff, { name, change }: DiffColumn): boolean {
  return change !== "onlyA" && change !== "onlyB" && !key.includes(name);
}

function listDifferences({ a, b, same, changed, columns }: Diff): string[] {
  const inSchema = columns.filter(isSchemaDifference).length;
  const unmatched = a.unmatched + b.unmatched;
  return [
    changed > 0 && `${counted(changed, "row")} changed (${formatRate(changed / (same + changed))})`,
    a.only > 0 && `${counted(a.only, "row")} only in A`,
    b.only > 0 && `${counted(b.only, "row")} only in B`,
    unmatched > 0 && `${counted(unmatched, "unmatched row")} with a duplicate or NULL key`,
    inSchema > 0 && counted(inSchema, "schema difference"),
  ].filter((phrase) => phrase !== false);
}

export function isEqual(diff: Diff): boolean {
  return listDifferences(diff).length === 0;
}

/** The answer in a sentence. */
export function summarise(diff: Diff): string {
  const differences = listDifferences(diff);
  if (differences.length > 0) return `${formatList(differences, differences.length)}.`;
  const { a, columns } = diff;
  if (a.rows === 0) return "Neither side has any rows.";
  const compared = columns.filter((column) => isCompared(diff, column)).length;
  const extent =
    compared > 0 ? `the key and ${counted(compared, "column")}` : "the key, and no other column was compared";
  const within = columns.some(({ tolerated }) => tolerated > 0) ? ", within the tolerances" : "";
  const keys = a.unpaired > 0 ? ` ${counted(a.unpaired, "row has", "rows have")} a duplicate or NULL key.` : "";
  return `${a.rows === 1 ? "The one row agrees" : `All ${formatCount(a.rows)} rows agree`} in ${extent}${within}.${keys}`;
}

/** For programs: the answer comes first, and each column has its rate. */
export function withVerdict(diff: Diff): JudgedDiff {
  const columns = diff.columns.map((column) => ({
    ...column,
    mismatchRate: isCompared(diff, column) ? mismatchRate(diff, column) : null,
  }));
  return { equal: isEqual(diff), summary: summarise(diff), ...diff, columns };
}

export function describeMethod({ method, a, seconds }: Diff): string {
  const how = {
    pushdown: `Joined in ${ENGINE_NAMES[a.engine]}`,
    streamed: "Streamed and joined locally",
    local: "Joined locally",
  };
  return `${how[method]} in ${seconds < 10 ? Math.max(0.1, seconds).toFixed(1) : formatCount(seconds)} s`;
}

export interface CountLine {
  label: string;
  a: number;
  b: number;
  isDifference: boolean;
}

/** Where each side's rows went. The lines add up to its rows. */
export function countRows({ a, b, same, changed }: Diff): CountLine[] {
  const lines = [
    { label: "Same", a: same, b: same, isDifference: false },
    { label: "Changed", a: changed, b: changed, isDifference: true },
    { label: "On this side only", a: a.only, b: b.only, isDifference: true },
  ];
  const unpaired = [
    {
      label: "Duplicate or NULL key, matched",
      a: a.unpaired - a.unmatched,
      b: b.unpaired - b.unmatched,
      isDifference: false,
    },
    { label: "Duplicate or NULL key, unmatched", a: a.unmatched, b: b.unmatched, isDifference: true },
  ];
  return [...lines, ...unpaired.filter((line) => line.a + line.b > 0)];
}

/** A sentence for each side whose key does not tell its rows apart. */
export function describeKeyFaults(diff: Diff): string[] {
  return SIDES.flatMap((side) => {
    const { duplicateKeys, surplusRows, nullKeys } = diff[side];
    const faults = [
      duplicateKeys > 0 && `${counted(duplicateKeys, "duplicate key")} (${counted(surplusRows, "surplus row")})`,
      nullKeys > 0 && `${counted(nullKeys, "row")} with a NULL in the key`,
    ].filter(Boolean);
    return faults.length > 0 ? `${side.toUpperCase()} has ${faults.join(" and ")}.` : [];
  });
}

export const HOW_UNPAIRED =
  "Such rows cannot be paired by key, so each is matched whole with an equal row on the other side.";

const CHANGES = {
  onlyA: "Only in A",
  onlyB: "Only in B",
  renamed: "Spelt differently",
  kind: "Another kind of value",
  type: "Another type, compared by value",
};

export interface SchemaLine {
  name: string;
  change: string;
  /** Users' text: a type, perhaps after a name. Empty where the side lacks the column or has no types. */
  a: string;
  b: string;
  isDifference: boolean;
}

export function listSchemaChanges({ columns }: Diff): SchemaLine[] {
  const lines = columns.flatMap((column) => {
    const { name, nameInB, change, typeA, typeB } = column;
    const spell = (spelling: string | null, type: string | null): string =>
      [nameInB !== null && spelling, type].filter(Boolean).join(" ");
    const [a, b] = [spell(name, typeA), spell(nameInB, typeB)];
    return change ? { name, change: CHANGES[change], a, b, isDifference: isSchemaDifference(column) } : [];
  });
  return lines.sort((x, y) => Number(y.isDifference) - Number(x.isDifference));
}

/** The compared columns that have something to tell, worst first, and the rest. */
export function splitColumns(diff: Diff): { notable: DiffColumn[]; agreeing: DiffColumn[] } {
  const compared = diff.columns.filter((column) => isCompared(diff, column));
  const isNotable = ({ mismatches, tolerance }: DiffColumn): boolean => mismatches > 0 || tolerance !== null;
  return {
    notable: compared.filter(isNotable).sort((x, y) => y.mismatches - x.mismatches),
    agreeing: compared.filter((column) => !isNotable(column)),
  };
}

export function mismatchRate({ same, changed }: Diff, { mismatches }: DiffColumn): number | null {
  return same + changed > 0 ? mismatches / (same + changed) : null;
}

/** Holds the tolerance and the gap, which are users' text where another program sent the diff. */
export function describeMismatches({ nullInA, nullInB, largestGap, tolerance, tolerated }: DiffColumn): string {
  return [
    nullInA > 0 && `${formatCount(nullInA)} NULL in A`,
    nullInB > 0 && `${formatCount(nullInB)} NULL in B`,
    largestGap !== null && `largest gap ${largestGap}`,
    tolerance !== null && `${formatCount(tolerated)} unequal but within ${tolerance}`,
  ]
    .filter(Boolean)
    .join("; ");
}

export interface ExampleTable {
  /** `column` is a user's text, and follows the title. */
  title: string;
  column?: string;
  total: number;
  /** After the key's columns. */
  headers: string[];
  /** The key's values, and then one for each header. */
  rows: (string | null)[][];
}

export function listExamples(diff: Diff): ExampleTable[] {
  const changes = splitColumns(diff).notable.map(({ name, mismatches, examples }) => ({
    title: "Changed in",
    column: name,
    total: mismatches,
    headers: ["A", "B"],
    rows: examples.map(({ key, a, b }) => [...key, a, b]),
  }));
  const exclusive = SIDES.map((side) => ({
    title: `Only in ${side.toUpperCase()}`,
    total: diff[side].only,
    headers: [],
    rows: diff[side].onlyExamples,
  }));
  const duplicates = {
    title: "Duplicate keys",
    total: Math.max(diff.a.duplicateKeys, diff.b.duplicateKeys, diff.duplicateExamples.length),
    headers: ["Rows in A", "Rows in B"],
    rows: diff.duplicateExamples.map(({ key, a, b }) => [...key, String(a), String(b)]),
  };
  return [...changes, ...exclusive, duplicates].filter(({ rows }) => rows.length > 0);
}

export function describeShare({ rows, total }: ExampleTable): string {
  return rows.length < total ? `${rows.length} of ${formatCount(total)}` : formatCount(total);
}

/** The masked columns that would have given examples. */
export function listMasked(diff: Diff): string[] {
  const { a, b, changed, key, columns, cleared } = diff;
  const hasExamples = changed + a.only + b.only + a.duplicateKeys + b.duplicateKeys > 0;
  const names = hasExamples ? [...key, ...columns.flatMap(({ name, mismatches }) => (mismatches > 0 ? name : []))] : [];
  return names.filter((name) => !cleared.includes(name));
}

const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}]|[^\S ]/gu;

/** One line that shows what would be invisible. Text that could be mistaken, such as the word NULL, is in quotes. */
export function spellValue(value: string | null): string {
  if (value === null) return "NULL";
  if (!/^$|^NULL$|^[ "]| $| {2}/.test(value) && value.search(INVISIBLE) < 0) return value;
  return JSON.stringify(value).replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
