import { groupBy } from "@/lib/model/collections";
import type { Episode } from "@/lib/model/health/episodes";
import type { Db } from "@/lib/platform/store/current";
import { selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";

export type StoredEpisode = Episode & { id: number; datasetId: number };

/** Each dataset's episodes that had not ended before its `time`. */
export async function readEpisodes(
  db: Db,
  starts: { id: number; time: number }[],
): Promise<Map<number, StoredEpisode[]>> {
  const episodes = await db.query<StoredEpisode>(sql`
    SELECT e.* FROM (${selectRows({ id: "int", time: "float" }, starts)}) AS s CROSS JOIN "MonitorEpisode" e
    WHERE e."datasetId" = s.id AND (e.until IS NULL OR e.until >= s.time)`);
  return groupBy(episodes, ({ datasetId }) => datasetId);
}
