import { isoTime } from "@/lib/model/time";
import type { SilenceView } from "@/lib/model/views/incidents";
import type { Silence } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

export type NamedSilence = Silence & { dataset: string | null };

/** Those that end after a time, the last to end first. */
export function findSilences(db: Db, environment: string, after: number): Promise<NamedSilence[]> {
  return db.query<NamedSilence>(sql`
    SELECT s.*, d.name AS dataset FROM "Silence" s LEFT JOIN "Dataset" d ON d.id = s."datasetId"
    WHERE s.environment = ${environment} AND s.until > ${after} ORDER BY s.until DESC, s.id`);
}

export function silenceView(silence: NamedSilence, now: number): SilenceView {
  const { id, dataset, prefix, team, check, reason, createdBy, createdAt, until } = silence;
  return {
    ...{ id, dataset: prefix === null ? dataset : `${prefix}*`, team, check, reason, createdBy },
    ...{ createdAt: isoTime(createdAt), until: isoTime(until), active: until > now },
  };
}
