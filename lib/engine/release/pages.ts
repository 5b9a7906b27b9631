import { ROW } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteName } from "@/lib/engine/sql";
import type { GivenRow } from "@/lib/engine/warehouse/check/given";
import type { Cell } from "@/lib/engine/warehouse/warehouse";
import type { Judged } from "./judge";

const PAGE = { rows: 10_000, characters: 8_000_000 };

/** Gives a way to read the batch in order and in bounded memory, with each value as its type spells it. */
export async function pagesOf(session: Session, { shaped, columns }: Judged): Promise<() => AsyncIterable<GivenRow[]>> {
  const texts = session.newName("texts");
  const cells = columns.map(({ name }) => `CAST(${quoteName(name)} AS VARCHAR)`);
  const rows = await session.run(`
    CREATE TEMP TABLE ${texts} AS SELECT ${ROW} AS id, CAST(to_json([${cells.join(", ")}]) AS VARCHAR) AS cells FROM ${shaped} ORDER BY ${ROW}`);
  const { size } = await session.row<{ size: number | null }>(`SELECT avg(length(cells)) AS size FROM ${texts}`);
  const step = Math.min(PAGE.rows, Math.ceil(PAGE.characters / (size ?? 1)));
  return async function* () {
    for (let start = 0; start < rows; start += step) {
      const { page } = await session.row<{ page: string }>(`
        SELECT '[' || string_agg('[' || id || ',' || cells || ']', ',' ORDER BY id) || ']' AS page
        FROM (FROM ${texts} LIMIT ${step} OFFSET ${start})`);
      yield (JSON.parse(page) as [number, Cell[]][]).map(([id, row]) => ({
        id,
        values: Object.fromEntries(columns.map(({ name }, index) => [name, row[index] ?? null])),
      }));
    }
  };
}
