// Which columns are compared with which.

import { groupBy } from "@/lib/model/collections";
import { suggest } from "@/lib/model/contract/faults";
import { findName, SPELLINGS } from "@/lib/model/diff/names";
import { type Both, SIDES } from "@/lib/model/diff/schema";
import { SluiceError } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { DIFF_LIMITS } from "@/lib/model/limits";

/** Each entry names a column, or several with commas between them. Outside the key, `*` stands for any text. */
export interface ColumnChoice {
  key: string[];
  include?: string[];
  exclude?: string[];
  /** Compared as they are written, between two text files. */
  text?: string[];
  /** The same by a contract, whose columns the files need not have. */
  declaredText?: string[];
}

/** A column's name on each side that has it. `name` is A's, or else B's. */
export interface Match extends Partial<Both<string>> {
  name: string;
}

export interface Matching {
  key: string[];
  /** With the key's. */
  chosen: Match[];
  leftOut: Match[];
  text: Set<string>;
}

export function pairNames(names: Both<string[]>): Match[] {
  const partners = new Map<string, string>();
  const unclaimed = new Set(names.b);
  for (const spell of SPELLINGS) {
    const theirs = groupBy(unclaimed, spell);
    const ours = groupBy(
      names.a.filter((name) => !partners.has(name)),
      spell,
    );
    for (const [spelling, [name = "", ...rivals]] of ours) {
      const [partner, ...others] = theirs.get(spelling) ?? [];
      if (partner === undefined || rivals.length + others.length > 0) continue;
      partners.set(name, partner);
      unclaimed.delete(partner);
    }
  }
  return [
    ...names.a.map((name) => ({ name, a: name, b: partners.get(name) })),
    ...Array.from(unclaimed, (name) => ({ name, b: name })),
  ];
}

/** Never a list of the names, which are values in a file that lacks its header. */
function hint(wanted: string, names: string[]): string {
  const isNear = (name: string): boolean => suggest(wanted, [name]).includes("Did you mean");
  return suggest(wanted, names.filter(isNear));
}

export function requireName(option: string, wanted: string, names: string[]): string {
  const name = findName(wanted, names) ?? findName(wanted.replace(/^(["`])(.*)\1$/, "$2"), names);
  if (name !== undefined) return name;
  throw new SluiceError("invalid", `${option}: neither side has a column named "${wanted}".${hint(wanted, names)}`);
}

function expand(option: string, entry: string, names: string[]): string[] {
  if (names.includes(entry)) return [entry];
  const parts = entry.split(",").flatMap((part) => part.trim() || []);
  return parts.flatMap((part) => {
    if (option === "--key" || !part.includes("*") || names.includes(part)) return requireName(option, part, names);
    const pattern = new RegExp(
      `^${part.replace(/[^\w*]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`).replace(/\*+/g, ".*")}$`,
      "isu",
    );
    const found = names.filter((name) => pattern.test(name));
    if (found.length === 0) throw new SluiceError("invalid", `${option}: no column on either side matches "${part}".`);
    return found;
  });
}

export function matchColumns(names: Both<string[]>, labels: Both<string>, choice: ColumnChoice): Matching {
  const matches = pairNames(names);
  if (matches.length > DIFF_LIMITS.columns)
    throw new SluiceError("too_large", `A diff takes up to ${formatCount(DIFF_LIMITS.columns)} columns.`);
  const all = matches.map(({ name }) => name);
  const resolve = (option: string, entries: string[] = []): Set<string> =>
    new Set(entries.flatMap((entry) => expand(option, entry, all)));
  const key = resolve("--key", choice.key);
  if (key.size === 0 || key.size > DIFF_LIMITS.keyColumns)
    throw new SluiceError("invalid", `--key takes from 1 to ${DIFF_LIMITS.keyColumns} columns.`);
  for (const match of matches.filter(({ name }) => key.has(name))) {
    const lacking = SIDES.find((side) => match[side] === undefined);
    if (lacking)
      throw new SluiceError(
        "invalid",
        `--key: ${labels[lacking]} has no column named "${match.name}".${hint(match.name, names[lacking])}`,
      );
  }
  const included = choice.include ? resolve("--columns", choice.include) : new Set(all);
  const excluded = resolve("--exclude", choice.exclude);
  const isChosen = ({ name }: Match): boolean => key.has(name) || (included.has(name) && !excluded.has(name));
  const declared = (choice.declaredText ?? []).flatMap((name) => findName(name, all) ?? []);
  const text = new Set([...resolve("--text", choice.text), ...declared]);
  return {
    key: [...key],
    chosen: matches.filter(isChosen),
    leftOut: matches.filter((match) => !isChosen(match)),
    text,
  };
}
