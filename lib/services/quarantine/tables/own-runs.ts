// Every row is held by a run. Where the pipeline has reported none, Sluice keeps one of its own.
import { groupBy, known } from "@/lib/model/collections";
import type { Place } from "@/lib/model/quarantine/join";
import { insertForIds } from "@/lib/platform/store/bulk";
import { idList, textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Changes, markRewritten } from "@/lib/services/health/changes";
import { followRuns } from "@/lib/services/quarantine/blocks/hold";
import { IS_OWN } from "./windows";

const COLUMNS = {
  datasetId: "int",
  key: "text",
  at: "float",
  hash: "text",
  mode: "text",
  status: "text",
  stopped: "bool",
  written: "float",
} as const;

/** Gives each place the id and the time of its run. */
export async function makeRuns(changes: Changes, datasetId: number, places: Place[]): Promise<void> {
  const { tx } = changes;
  const wanted = groupBy(
    places.filter(({ id }) => id === undefined),
    ({ key }) => key,
  );
  if (wanted.size === 0) return;
  const runs = await tx.query<Required<Place>>(sql`
    SELECT id, key, at, written FROM "Run" r WHERE r."datasetId" = ${datasetId} AND r.key IN ${textList(wanted.keys())} AND ${IS_OWN}`);
  const found = new Map(runs.map((run) => [run.key, run]));
  const missing: Place[] = [];
  for (const [key, [place]] of wanted as Map<string, [Place]>) {
    const { id, written } = found.get(key) ?? {};
    if (id === undefined) missing.push(place);
    // An earlier audit has arrived late.
    else if ((place.written ?? null) !== written)
      await tx.prisma.run.update({ where: { id }, data: { written: place.written } });
  }
  const ids = await insertForIds(
    tx,
    "Run",
    COLUMNS,
    // Health passes over a skipped run with no counts, so rows that only wait say nothing of their table.
    missing.map((place) => ({
      ...place,
      datasetId,
      hash: "",
      mode: "load",
      stopped: false,
      status: place.written ? null : "skipped",
    })),
  );
  for (const [index, { key, at }] of missing.entries()) {
    found.set(key, { key, at, id: ids[index] as number, written: 0 });
    markRewritten(changes, datasetId, at);
  }
  for (const [key, same] of wanted) {
    const { id, at } = known(found, key);
    for (const place of same) Object.assign(place, { id, at });
  }
}

/** Removes those from `since` on that hold no rows and are not among `kept`, and dates each day's by its first row. */
export async function tidyRuns(changes: Changes, datasetId: number, since: number, kept: Set<string>): Promise<void> {
  const { tx } = changes;
  const runs = await tx.query<{
    id: number;
    key: string;
    at: number;
    written: number | null;
    firstAt: number | null;
  }>(sql`
    SELECT id, key, at, written,
      (SELECT min(s."firstAt") FROM "QuarantineBlock" b CROSS JOIN "QuarantineSpan" s WHERE b."runId" = r.id AND s.id = b.id) AS "firstAt"
    FROM "Run" r WHERE r."datasetId" = ${datasetId} AND r.at >= ${since} AND ${IS_OWN}`);
  const empty = runs.filter(({ key, firstAt }) => firstAt === null && !kept.has(key));
  if (empty.length > 0) {
    const ids = idList(empty.map(({ id }) => id));
    await tx.execute(sql`DELETE FROM "Run" WHERE id IN ${ids}`);
    await tx.execute(sql`DELETE FROM "JoinedLoad" WHERE "runId" IN ${ids}`);
  }
  const misdated = runs.filter(({ at, written, firstAt }) => written === null && firstAt !== null && firstAt !== at);
  for (const { id, firstAt } of misdated) await tx.execute(sql`UPDATE "Run" SET at = ${firstAt} WHERE id = ${id}`);
  await followRuns(
    tx,
    misdated.map(({ id }) => id),
  );
  for (const { at, firstAt } of [...empty, ...misdated]) markRewritten(changes, datasetId, Math.min(at, firstAt ?? at));
}
