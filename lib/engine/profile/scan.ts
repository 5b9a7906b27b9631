// Each column is scanned twice: for a sample, and then for the totals that the sample shows to be affordable.
import { DUCKDB } from "@/lib/engine/duckdb/dialect";
import { ROW } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import { chunksOf, known } from "@/lib/model/collections";
import type { Part } from "@/lib/model/profile/schema";
import { talliesOf } from "@/lib/model/profile/summarise";
import { keyOf, type ProfiledColumn, textOf } from "./columns";
import { type Sample, selectTotals, type Totals, toColumnProfile } from "./totals";

/** Rows that are profiled in one or several parts. */
export interface Division {
  relation: string;
  /** SQL for a row's part, from 1. Without it there is one part. */
  part?: string;
  /** Each part's rows, and the one in how many of them that is sampled. */
  parts: { rows: number; every: number }[];
}

/** The sampled values that one statement collects, which bounds the memory that a wide table takes. */
const BATCH_CELLS = 600_000;
const BATCH_COLUMNS = 100;

/** For each part that has rows, the JSON that each aggregate gives. */
async function aggregate(
  session: Session,
  { relation, part }: Division,
  selects: string[],
  where = "true",
): Promise<Map<number, Record<number, string | null>>> {
  const rows = await session.rows<{ part: number } & Record<number, string | null>>(`
    SELECT ${part ?? 1} AS part, ${selects.map((select, index) => `${select} AS "${index}"`)}
    FROM ${relation} WHERE ${where} ${part ? `GROUP BY ${part}` : ""}`);
  return new Map(rows.map((row) => [row.part - 1, row]));
}

/** For each column, a sample of each part. The same file always gives the same one. */
async function takeSamples(session: Session, division: Division, columns: ProfiledColumn[]): Promise<Sample[][]> {
  const { part, parts } = division;
  const bounds = parts.map(({ every }) => `${(2n ** 64n - 1n) / BigInt(every)}::UBIGINT`);
  const selects = columns.map((column) =>
    DUCKDB.asText(`to_json(list_transform(list_sort(list(${keyOf(column)})), lambda item: ${textOf(column, "item")}))`),
  );
  const found = await aggregate(
    session,
    division,
    selects,
    `hash(~${ROW}) <= ${part ? `[${bounds}][${part}]` : bounds}`,
  );
  return columns.map((_, index) =>
    parts.map(({ every }, position) => ({
      every,
      tallies: talliesOf(JSON.parse(found.get(position)?.[index] ?? "[]")),
    })),
  );
}

export async function scanParts(session: Session, division: Division, columns: ProfiledColumn[]): Promise<Part[]> {
  const profiles = division.parts.map(({ rows }): Part => ({ rows, columns: [] }));
  const sampledRows = division.parts.reduce((sum, { rows, every }) => sum + rows / every, 1);
  for (const batch of chunksOf(columns, Math.min(BATCH_COLUMNS, Math.ceil(BATCH_CELLS / sampledRows)))) {
    const samples = await takeSamples(session, division, batch);
    const selects = batch.map((column, index) => selectTotals(column, samples[index] ?? []));
    const found = await aggregate(session, division, selects);
    for (const [position, { rows, columns }] of profiles.entries()) {
      for (const [index, column] of batch.entries()) {
        const totals: Totals = JSON.parse(known(found, position)[index] ?? "");
        columns.push(toColumnProfile(column, rows, totals, samples[index]?.[position] as Sample));
      }
    }
  }
  return profiles;
}
