import type { Db } from "@/lib/platform/store/current";
import { findProfiles } from "./stored";

/** For each dataset. The pinned profile, and the newest few that drift is judged on, stay whatever their size. */
export const KEPT = { most: 100, bytes: 32 * 1024 * 1024, least: 3 };

export async function pruneProfiles(db: Db, datasetId: number): Promise<void> {
  const ids: number[] = [];
  let total = 0;
  for (const [position, { id, bytes, pinned }] of (await findProfiles(db, datasetId)).entries()) {
    total += bytes;
    if (!pinned && position >= KEPT.least && (position >= KEPT.most || total > KEPT.bytes)) ids.push(id);
  }
  if (ids.length === 0) return;
  await db.prisma.profileColumn.deleteMany({ where: { profileId: { in: ids } } });
  await db.prisma.profile.deleteMany({ where: { id: { in: ids } } });
}
