// In a text file `high > low` would compare text, and '10' > '9' is false. So rules see undeclared columns with the
// types that their values have. What is published stays as the file had it.
import type { PlannedColumn } from "@/lib/engine/plan";
import { quoteName } from "@/lib/engine/sql";
import { familyOf, storageOf } from "./dialect";
import { guessType, whyUntyped } from "./read/guess";
import { columnIn, type ReadRequest, type Table } from "./read/table";
import type { Session } from "./session";

export interface Guesses {
  typed: Map<string, PlannedColumn & { value: string }>;
  /** Columns of mostly numbers or dates that fit no one type. Their order as text would be wrong. */
  unclear: Set<string>;
}

export async function guessColumns(
  session: Session,
  table: Table,
  names: string[],
  { source, declared }: Pick<ReadRequest, "source" | "declared">,
): Promise<Guesses> {
  const guesses: Guesses = { typed: new Map(), unclear: new Set() };
  for (const { name } of new Set(table.isText ? names.flatMap((name) => columnIn(table, name) ?? []) : [])) {
    const column = declared.get(name);
    if (column?.type) continue;
    const spelling = { decimal: source.decimal, dateFormat: column?.dateFormat ?? source.dateFormat };
    const guess = await guessType(session, table, name, spelling);
    const why = guess ? undefined : await whyUntyped(session, table, name);
    if (guess) guesses.typed.set(name, { value: guess.value, family: familyOf(storageOf(guess.type)) });
    // A bare NULL takes whichever type a rule needs.
    else if (why === "empty") guesses.typed.set(name, { value: "NULL", family: "other" });
    else if (why === "unclear") guesses.unclear.add(name);
  }
  return guesses;
}

export function withGuesses(relation: string, { typed }: Guesses): string {
  const replaced = Array.from(typed, ([name, { value }]) => `${value} AS ${quoteName(name)}`);
  return replaced.length === 0 ? relation : `(SELECT * REPLACE (${replaced.join(", ")}) FROM ${relation})`;
}
