import { columnIn, noSuchColumn, OWN, type Table } from "@/lib/engine/duckdb/read/table";
import type { Session } from "@/lib/engine/duckdb/session";
import { columnKey } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { PROFILE_LIMITS } from "@/lib/model/limits";
import type { Profile, Segments } from "@/lib/model/profile/schema";
import { keyOf, type ProfiledColumn, textOf, toProfiled } from "./columns";
import { scanParts } from "./scan";

/** Which columns get more than counts. */
export type ShowsValues = (column: string) => boolean;

/** A table is profiled whole up to this many cells, within these bounds on its rows. */
const WHOLE = { cells: 2_000_000, mostRows: 100_000, leastRows: 10_000 };
const SAMPLE_ROWS = 30_000;
const [PART, SEGMENT] = [`${OWN}part`, `${OWN}segment`];

function wholeUpTo({ columns }: Table): number {
  return Math.min(WHOLE.mostRows, Math.max(WHOLE.leastRows, WHOLE.cells / columns.length));
}

function sampling(table: Table, rows: number, sampleRows: number): { rows: number; every: number } {
  return { rows, every: table.rows <= wholeUpTo(table) ? 1 : Math.ceil(rows / sampleRows) };
}

function profiledColumns({ columns }: Table, showsValues: ShowsValues): ProfiledColumn[] {
  if (columns.length > PROFILE_LIMITS.columns) {
    const [has, most] = [columns.length, PROFILE_LIMITS.columns].map(formatCount);
    throw new SluiceError("too_large", `It has ${has} columns, and a profile can have up to ${most}.`);
  }
  return columns.map((column) => toProfiled(column, showsValues(column.name)));
}

export async function profileWhole(session: Session, table: Table, showsValues: ShowsValues): Promise<Profile> {
  session.announce("Profiling the columns");
  const parts = [sampling(table, table.rows, Math.min(SAMPLE_ROWS, wholeUpTo(table)))];
  const [whole] = await scanParts(session, { relation: table.relation, parts }, profiledColumns(table, showsValues));
  return whole as Profile;
}

export function segmentColumn(table: Table, name: string, showsValues: ShowsValues): ProfiledColumn {
  const column = columnIn(table, name) ?? table.columns.find((each) => columnKey(each.name) === columnKey(name));
  if (!column) throw new SluiceError("invalid", `The rows cannot be segmented. ${noSuchColumn(table, name)}`);
  if (showsValues(column.name)) return toProfiled(column, true);
  throw new SluiceError(
    "invalid",
    `The rows cannot be segmented by ${column.name}, which is masked. List it in the contract's columns, without pii.`,
  );
}

/** The largest segments, largest first. */
export async function profileSegments(
  session: Session,
  table: Table,
  by: ProfiledColumn,
  showsValues: ShowsValues,
): Promise<Segments> {
  session.announce(`Profiling by ${by.name}`);
  const columns = profiledColumns(table, showsValues).filter(({ name }) => name !== by.name);
  const most = Math.min(PROFILE_LIMITS.segments, Math.floor(PROFILE_LIMITS.segmentCells / columns.length));
  const largest = session.newName("segments");
  await session.run(`
    CREATE TEMP TABLE ${largest} AS SELECT *, row_number() OVER (ORDER BY size DESC, segment) AS part FROM (
      SELECT ${keyOf(by)} AS segment, count(*) AS size, count(*) OVER () AS total FROM ${table.relation}
      GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${most})`);
  const found = await session.rows<{ name: string | null; size: number; total: number }>(
    `SELECT ${textOf(by, "segment")} AS name, size, total FROM ${largest} ORDER BY part`,
  );
  if (found.length === 0) return { by: by.name, items: [], more: 0 };
  const sampleRows = Math.ceil(wholeUpTo(table) / Math.max(found.length, 4));
  const division = {
    relation: `${table.relation} JOIN (SELECT segment AS ${SEGMENT}, part AS ${PART} FROM ${largest})
      ON ${SEGMENT} IS NOT DISTINCT FROM ${keyOf(by)}`,
    part: PART,
    parts: found.map(({ size }) => sampling(table, size, sampleRows)),
  };
  const parts = await scanParts(session, division, columns);
  return {
    by: by.name,
    items: parts.map((part, index) => ({ name: found[index]?.name ?? null, ...part })),
    more: (found[0]?.total ?? 0) - found.length,
  };
}

export async function profileTable(
  session: Session,
  table: Table,
  segment: string | undefined,
  showsValues: ShowsValues,
): Promise<Profile> {
  const by = segment === undefined ? undefined : segmentColumn(table, segment, showsValues);
  const whole = await profileWhole(session, table, showsValues);
  return { ...whole, segments: by && (await profileSegments(session, table, by, showsValues)) };
}
