// A diff's values, keys too, are masked unless their column is cleared.
import { columnKey } from "@/lib/model/contract/faults";
import { MASK } from "@/lib/model/masking";
import { findName } from "./names";
import { both, type Diff } from "./schema";

/** What a contract or a dataset says of its columns. A mask outweighs a clearance, in any spelling. */
export interface Clearance {
  cleared: string[];
  masked: string[];
}

/** Those of a table's columns whose values may be shown. */
export function clearedAmong(names: string[], { cleared, masked }: Clearance): string[] {
  const barred = new Set(masked.map(columnKey));
  const meant = new Set(cleared.map((name) => findName(name, names)));
  return names.filter((name) => meant.has(name) && !barred.has(columnKey(name)));
}

/** A comment, a text, a quoted name, or a word or number. A quote that is not closed runs to the end. */
const TOKEN = /--[^\n]*|\/\*.*|\$\w*\$.*|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|`(?:[^`]|``)*`?|[\p{L}\p{N}_]+/gsu;
const KEYWORDS = new Set(
  `and or not in is null like ilike between case when then else end distinct from as date timestamp interval
   day month year hour minute second current_date current_timestamp`.split(/\s+/),
);

/** `email = 'ann@example.com'` tells a value as an example would, so a condition on a masked column keeps only its form. */
function maskCondition(condition: string, names: string[], cleared: string[]): string {
  // Engines disagree on where a text with a backslash ends, so all from there on is masked.
  const backslash = condition.indexOf("\\");
  if (backslash >= 0) return maskCondition(`${condition.slice(0, backslash)}/*`, names, []);
  let tellsMasked = false;
  const form = condition.replace(TOKEN, (token, at: number) => {
    const isWord = /^[\p{L}_]/u.test(token);
    const bare = /^["`]/.test(token) ? token.slice(1, -1) : isWord ? token : undefined;
    const column = bare === undefined ? undefined : findName(bare, names);
    const isSyntax = isWord && (KEYWORDS.has(token.toLowerCase()) || condition[at + token.length] === "(");
    const isLiteral = /^[\d']|^(true|false)$/i.test(token);
    tellsMasked ||= column === undefined ? !isSyntax && !isLiteral : !cleared.includes(column);
    return column !== undefined || isSyntax ? token : MASK;
  });
  return tellsMasked ? form : condition;
}

export function columnNamesOf({ columns, leftOut }: Pick<Diff, "columns" | "leftOut">): string[] {
  return [...columns.map(({ name }) => name), ...leftOut];
}

/** Masks every column but those `allowed`. An example in which nothing would be left is dropped. */
export function maskDiff<Each extends Diff>(diff: Each, allowed: string[]): Each {
  const cleared = diff.cleared.filter((name) => allowed.includes(name));
  const show = (name: string | undefined, value: string | null): string | null =>
    name !== undefined && cleared.includes(name) ? value : MASK;
  const showKey = (values: (string | null)[]): (string | null)[] =>
    values.map((value, index) => show(diff.key[index], value));
  const showsKey = diff.key.some((name) => cleared.includes(name));
  const sides = both((side) => {
    const { where, onlyExamples } = diff[side];
    return {
      ...diff[side],
      where: where && maskCondition(where, columnNamesOf(diff), cleared),
      onlyExamples: showsKey ? onlyExamples.map(showKey) : [],
    };
  });
  const columns = diff.columns.map((column) => {
    const { name, largestGap, examples } = column;
    const kept = showsKey || cleared.includes(name) ? examples : [];
    return {
      ...column,
      largestGap: cleared.includes(name) ? largestGap : null,
      examples: kept.map(({ key, a, b }) => ({ key: showKey(key), a: show(name, a), b: show(name, b) })),
    };
  });
  const duplicates = showsKey ? diff.duplicateExamples : [];
  const duplicateExamples = duplicates.map((example) => ({ ...example, key: showKey(example.key) }));
  return { ...diff, ...sides, columns, duplicateExamples, cleared };
}
