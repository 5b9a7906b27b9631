// Profiles to and from their rows in the store.
import { groupBy } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { clearedColumns } from "@/lib/model/mask-rules";
import type { ColumnProfile, Part, Profile, Segments } from "@/lib/model/profile/schema";
import { isoTime } from "@/lib/model/time";
import type { ProfileEntry } from "@/lib/model/views/profiles";
import type { Profile as Stored } from "@/lib/platform/generated/sqlite/client";
import { IGNORE_KNOWN, insertRows } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { readMasks } from "@/lib/services/quarantine/masks";

export type { Stored };

export interface StoredColumn {
  name: string;
  counts: string;
  shape: string | null;
}

interface StoredSegments {
  items: { name: string | null; rows: number }[];
  more: number;
}

const COLUMNS = {
  profileId: "int",
  part: "int",
  position: "int",
  datasetId: "int",
  name: "text",
  counts: "text",
  shape: "text",
} as const;

/** Newest first. Retention keeps this short. */
export function findProfiles(db: Db, datasetId: number): Promise<Stored[]> {
  return db.prisma.profile.findMany({ where: { datasetId }, orderBy: [{ at: "desc" }, { key: "desc" }] });
}

/** The newest, unless an id is given. */
export function chooseProfile(history: Stored[], dataset: string, id: number | undefined): Stored {
  const found = history.find((each) => id === undefined || each.id === id);
  if (found) return found;
  throw new SluiceError(
    "not_found",
    id === undefined
      ? `${dataset} has no profile yet.`
      : `${dataset} has no profile ${id}. It may have been too old to keep.`,
  );
}

export async function findCleared(db: Db, datasetId: number): Promise<Set<string>> {
  return clearedColumns(await readMasks(db, datasetId));
}

export function toColumn({ name, counts, shape }: StoredColumn): ColumnProfile {
  return { name, ...JSON.parse(counts), values: shape === null ? undefined : JSON.parse(shape) };
}

export async function loadProfile(db: Db, { id, rows, segmentBy, segments }: Stored): Promise<Profile> {
  const found = await db.query<StoredColumn & { part: number }>(sql`
    SELECT part, name, counts, shape FROM "ProfileColumn" WHERE "profileId" = ${id}
    ${segments === null ? sql`AND part = 0` : NOTHING} ORDER BY part, position`);
  const parts = groupBy(found, ({ part }) => part);
  const columnsOf = (part: number): ColumnProfile[] => parts.get(part)?.map(toColumn) ?? [];
  if (segmentBy === null || segments === null) return { rows, columns: columnsOf(0) };
  const { items, more }: StoredSegments = JSON.parse(segments);
  const loaded = items.map((item, index) => ({ ...item, columns: columnsOf(index + 1) }));
  return { rows, columns: columnsOf(0), segments: { by: segmentBy, items: loaded, more } };
}

export interface PlacedColumn extends StoredColumn {
  part: number;
  position: number;
}

/** `part` is 0 for all the rows, and then each segment's number. */
export function placeColumns({ columns }: Part, part: number): PlacedColumn[] {
  return columns.map(({ name, values, ...counts }, position) => {
    return { part, position, name, counts: JSON.stringify(counts), shape: values ? JSON.stringify(values) : null };
  });
}

/** Leaves out the values of the columns that are masked by now, and the columns that are stored already. */
export async function addColumns(db: Db, { id, datasetId }: Stored, columns: PlacedColumn[]): Promise<void> {
  const cleared = await findCleared(db, datasetId);
  const rows = columns.map((column) => {
    return { ...column, profileId: id, datasetId, shape: cleared.has(column.name) ? column.shape : null };
  });
  if ((await insertRows(db, "ProfileColumn", COLUMNS, rows, IGNORE_KNOWN)) === 0) return;
  const size = rows.reduce(
    (sum, { name, counts, shape }) => sum + name.length + counts.length + (shape?.length ?? 0),
    0,
  );
  await db.prisma.profile.update({ where: { id }, data: { bytes: { increment: size } } });
}

/** Until this is called, readers see a profile with no segments. */
export async function listSegments(db: Db, { id }: Stored, { items, more }: Segments): Promise<void> {
  const listed: StoredSegments = { items: items.map(({ name, rows }) => ({ name, rows })), more };
  await db.prisma.profile.update({ where: { id }, data: { segments: JSON.stringify(listed) } });
}

/** Without its segments. */
export function loadWhole(db: Db, stored: Stored): Promise<Part> {
  return loadProfile(db, { ...stored, segments: null });
}

export function toEntry({ id, at, seenAt, delivery, rows, drifted, accepted, pinned }: Stored): ProfileEntry {
  return {
    id,
    at: isoTime(at),
    seenAt: isoTime(seenAt),
    delivery,
    rows,
    drifted: JSON.parse(drifted),
    accepted,
    pinned,
  };
}
