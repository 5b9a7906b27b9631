// Profiles to and from their rows in the store.
import { groupBy } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { clearedColumns } from "@/lib/model/mask-rules";
import type { ColumnProfile, Profile } from "@/lib/model/profile/schema";
import { isoTime } from "@/lib/model/time";
import type { ProfileEntry } from "@/lib/model/views/profiles";
import type { Profile as Stored } from "@/lib/platform/generated/sqlite/client";
import { insertRows } from "@/lib/platform/store/bulk";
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
    ${segmentBy === null ? sql`AND part = 0` : NOTHING} ORDER BY part, position`);
  const parts = groupBy(found, ({ part }) => part);
  const columnsOf = (part: number): ColumnProfile[] => parts.get(part)?.map(toColumn) ?? [];
  if (segmentBy === null || segments === null) return { rows, columns: columnsOf(0) };
  const { items, more }: StoredSegments = JSON.parse(segments);
  const loaded = items.map((item, index) => ({ ...item, columns: columnsOf(index + 1) }));
  return { rows, columns: columnsOf(0), segments: { by: segmentBy, items: loaded, more } };
}

/** Gives a stored profile this content, in place of any that it had. */
export async function fillProfile(db: Db, { id, datasetId }: Stored, profile: Profile): Promise<void> {
  const { rows, segments } = profile;
  const columns = [profile, ...(segments?.items ?? [])].flatMap(({ columns }, part) =>
    columns.map(({ name, values, ...counts }, position) => {
      const shape = values ? JSON.stringify(values) : null;
      return { profileId: id, part, position, datasetId, name, counts: JSON.stringify(counts), shape };
    }),
  );
  await db.prisma.profileColumn.deleteMany({ where: { profileId: id } });
  await insertRows(db, "ProfileColumn", COLUMNS, columns);
  const listed: StoredSegments | undefined = segments && {
    items: segments.items.map(({ name, rows }) => ({ name, rows })),
    more: segments.more,
  };
  const bytes = columns.reduce(
    (sum, { name, counts, shape }) => sum + name.length + counts.length + (shape?.length ?? 0),
    0,
  );
  await db.prisma.profile.update({
    where: { id },
    data: { rows, bytes, segmentBy: segments?.by ?? null, segments: listed ? JSON.stringify(listed) : null },
  });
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
