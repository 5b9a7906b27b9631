// Between two text files, nothing but the user can say whether 1.10 is the amount 1.1 or the version after 1.9.
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName } from "@/lib/engine/sql";
import { type ColumnType, isNumeric } from "@/lib/model/contract/values";
import { type Both, both, SIDES } from "@/lib/model/diff/schema";
import { formatList } from "@/lib/model/format";
import { wordsOfName } from "@/lib/model/personal";
import type { Opened } from "./files";
import type { Matching } from "./match";

const LABEL_NAMES = /\b(version|ver|revision|release|section|chapter|sku|code)$/;

type Shared = Both<string> & { name: string };

interface Spelling {
  fewest: number | null;
  most: number | null;
  isPadded: boolean | null;
}

/** How many places each column's values are written with. */
function findSpellings(session: Session, { table }: Opened, names: string[]): Promise<Record<number, Spelling>> {
  const selects = names.map(quoteName).map((text, index) => {
    const places = `CASE WHEN contains(${text}, '.') THEN strlen(${text}) - instr(${text}, '.') WHEN ${text} IS NOT NULL THEN 0 END::INTEGER`;
    return `{fewest: min(${places}), most: max(${places}), isPadded: bool_or(suffix(${text}, '0') AND contains(${text}, '.'))} AS "${index}"`;
  });
  return session.row(`SELECT ${selects.join(", ")} FROM ${table.relation}`);
}

/** Whether a number is in one file with zeros at its end, and in the other with fewer or none. */
async function hasTwoSpellings(session: Session, files: Both<Opened>, column: Shared): Promise<boolean> {
  const values = both((side) => {
    const text = quoteName(column[side]);
    return `(SELECT ${text} AS written, CASE WHEN contains(${text}, '.') THEN rtrim(rtrim(${text}, '0'), '.') ELSE ${text} END AS bare
      FROM ${files[side].table.relation} GROUP BY ${text})`;
  });
  const found = await session.rows(
    `SELECT 1 FROM ${values.a} a JOIN ${values.b} b ON a.bare = b.bare AND a.written <> b.written LIMIT 1`,
  );
  return found.length > 0;
}

/** Makes text of the columns that are known to be labels. Gives a note on those that may be. */
export async function settleNumerals(session: Session, files: Both<Opened>, matching: Matching): Promise<string[]> {
  const shared = matching.chosen.flatMap(({ name, a, b }) =>
    a === undefined || b === undefined ? [] : { name, a, b },
  );
  const lookOf = (column: Shared, side: "a" | "b"): ColumnType => files[side].looks.get(column[side]) ?? "text";
  const hasFractions = (column: Shared): boolean =>
    SIDES.every((side) => isNumeric(lookOf(column, side))) && SIDES.some((side) => lookOf(column, side) !== "bigint");
  for (const column of shared) {
    const isLabel =
      matching.text.has(column.name) || (hasFractions(column) && LABEL_NAMES.test(wordsOfName(column.name)));
    if (isLabel) for (const side of SIDES) files[side].looks.set(column[side], "text");
  }
  const fractions = shared.filter(hasFractions);
  if (fractions.length === 0) return [];

  const ofA = await findSpellings(
    session,
    files.a,
    fractions.map(({ a }) => a),
  );
  const ofB = await findSpellings(
    session,
    files.b,
    fractions.map(({ b }) => b),
  );
  const respelt: string[] = [];
  for (const [index, column] of fractions.entries()) {
    const spellings = [ofA[index], ofB[index]];
    const isUneven = new Set(spellings.flatMap((each) => [each?.fewest, each?.most])).size > 1;
    if (isUneven && spellings.some((each) => each?.isPadded) && (await hasTwoSpellings(session, files, column)))
      respelt.push(column.name);
  }
  if (respelt.length === 0) return [];
  return [
    `In ${formatList(respelt)}, the files write some numbers with different zeros at the end, like 1.10 and 1.1, and those count as equal. If they are versions or codes, name the column in --text.`,
  ];
}
