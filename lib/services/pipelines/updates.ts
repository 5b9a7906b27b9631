import { DAY, isoTime } from "@/lib/model/time";
import type { UpdateView } from "@/lib/model/views/pipelines";
import type { UpdateState } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";

export interface StoredUpdate {
  id: number;
  pipelineId: number;
  key: string;
  at: number;
  state: UpdateState | null;
  message: string | null;
}

/** After this, the end of an update was more likely never sent than still to come. */
const SILENT_UPDATE = 7 * DAY;

export const UPDATE_FIELDS = literal(`u.id, u."pipelineId", u.key, u.at, u.state, u.message`);

/** A run `r` is part of its update's story unless the same update evaluated its delivery again. */
export const RUN_COUNTS = literal(`(NOT r.replaced OR NOT EXISTS (
  SELECT 1 FROM "Run" again WHERE again."datasetId" = r."datasetId" AND again.delivery = r.delivery
    AND again."updateId" = r."updateId" AND again.mode = 'load' AND NOT again.stopped
    AND (again.at, again.key) > (r.at, r.key)))`);

/** Gives each update its state: what its source reported, or else what its runs show. */
export async function describeUpdates(updates: StoredUpdate[]): Promise<(update: StoredUpdate) => UpdateView> {
  const unreported = updates.filter(({ state }) => state === null).map(({ id }) => id);
  const troubled = await db().query<{ updateId: number; failed: number }>(sql`
    SELECT r."updateId", max(CASE WHEN r.stopped OR r.status = 'fail' THEN 1 ELSE 0 END) AS failed FROM "Run" r
    WHERE r."updateId" IN ${idList(unreported)} AND (r.stopped OR r.status IN ('fail', 'error')) AND ${RUN_COUNTS}
    GROUP BY r."updateId"`);
  const shown = new Map(troubled.map(({ updateId, failed }) => [updateId, failed ? "failed" : "unknown"] as const));
  return ({ id, key, at, state, message }) => ({
    id: key,
    at: isoTime(at),
    state: state === "running" && at < Date.now() - SILENT_UPDATE ? "unknown" : (state ?? shown.get(id) ?? "completed"),
    message,
  });
}
