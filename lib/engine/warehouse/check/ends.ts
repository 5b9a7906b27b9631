// Tells a table that has grown from one that was filled afresh, by its first and last rows alone, which an index finds.
import { hash } from "node:crypto";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { literalOf, refuseLacking } from "./scope";
import type { RemoteTable, TypedColumn } from "./table";

export interface Ends {
  /** The least and the greatest value, each with a checksum of its rows. An empty table has none. */
  rows: [value: string, checksum: string][];
  /** Checksums compare only between the same columns, engine and zone. */
  basis: string;
}

export interface Survey {
  ends: Ends;
  /** The greatest value, if it is past the mark. */
  newest: string | undefined;
  /** It has rows up to the mark, and they are not those that were checked. */
  hasRestarted: boolean;
}

export interface Surveying {
  column: TypedColumn;
  timezone: string;
  mark: string | null;
  known: Ends | undefined;
}

export async function surveyEnds(
  warehouse: Warehouse,
  table: RemoteTable,
  { column, timezone, mark, known }: Surveying,
): Promise<Survey> {
  const { from, dialect, columns } = table;
  const { value } = column;
  const literal = (text: string): string => literalOf(table, column, text);
  const compare = (test: string, other: string | null | undefined): string =>
    other == null ? "false" : `${test} ${literal(other)}`;
  const [knownFirst, knownLast] = known?.rows.map(([end]) => end) ?? [];
  const [[lacking, first, last, isPast, hasOld, wentBack] = []] = await warehouse.query(`
    SELECT (SELECT count(*) FROM ${from} WHERE ${value} IS NULL), least_value, greatest_value,
      ${compare("greatest_value >", mark)}, ${compare("least_value <=", mark)},
      ${compare("least_value <", knownFirst)} OR ${compare("greatest_value <", knownLast)}
    FROM (SELECT min(${value}) AS least_value, max(${value}) AS greatest_value FROM ${from}) ends`);
  refuseLacking(lacking, column, "incremental");
  const stored = columns.map((each) => each.stored);
  const basis = hash("sha1", JSON.stringify([warehouse.engine, timezone, stored]), "base64url").slice(0, 8);
  if (first == null || last == null) return { ends: { rows: [], basis }, newest: undefined, hasRestarted: false };

  const wanted = [first, last, knownFirst, knownLast];
  const checksum = dialect.checksum(stored.map(({ name }) => dialect.quoteName(name)));
  const counts = wanted.map((end) => `count(*) FILTER (WHERE ${compare(`${value} =`, end)})`);
  const found = await warehouse.query(`
    SELECT ${checksum}, ${counts.join(", ")} FROM ${from}
    WHERE ${value} IN (${wanted.flatMap((end) => (end === undefined ? [] : literal(end))).join(", ")}) GROUP BY ${value}`);
  const [ofFirst, ofLast, ...ofKnown] = wanted.map((_, index) => found.find((row) => row[index + 1] !== "0")?.[0]);
  // Old rows may be purged and new ones updated, so one end that is as it was is enough.
  const isSameTable = known?.rows.some(
    ([, before], index) => ofKnown[index] !== undefined && (known.basis !== basis || ofKnown[index] === before),
  );
  return {
    ends: {
      rows: [
        [first, ofFirst ?? ""],
        [last, ofLast ?? ""],
      ],
      basis,
    },
    newest: mark === null || isPast === "true" ? last : undefined,
    hasRestarted: hasOld === "true" && (wentBack === "true" || !isSameTable),
  };
}
