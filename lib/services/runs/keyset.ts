// Paging through a dataset's runs, newest first, in a query that calls the table `r`.
import { literal, NOTHING, type Statement, sql } from "@/lib/platform/store/statement";

export const NEWEST_FIRST = literal("ORDER BY r.at DESC, r.id DESC");

interface Position {
  at: number;
  id: number;
}

function cursorAt({ at, id }: Position): string {
  return `${at}_${id}`;
}

export function olderThan(cursor: string | undefined): Statement {
  if (!cursor) return NOTHING;
  const [at = 0, id = 0] = cursor.split("_").map(Number);
  return sql`AND r.at <= ${at} AND (r.at < ${at} OR r.id < ${id})`;
}

/** Takes rows read with one more than the limit. */
export function nextAfter(rows: Position[], limit: number): string | null {
  return rows.length > limit ? cursorAt(rows[limit - 1] as Position) : null;
}
