import type { Actor } from "@/lib/model/actor";
import { DAY } from "@/lib/model/time";
import type { Page } from "@/lib/model/views/common";
import type { RunsQuery, RunView } from "@/lib/model/views/runs";
import { db } from "@/lib/platform/store/current";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { loadDataset } from "@/lib/services/datasets/load";
import { nextAfter, olderThan } from "./keyset";
import { findRuns, toRecords } from "./records";

/** Newest first. */
export async function listRuns(actor: Actor, query: RunsQuery): Promise<Page<RunView>> {
  const { day, cursor, limit, problemsOnly } = query;
  const dataset = await loadDataset(db(), actor, "viewer", query);
  const onDay = day ? sql`AND r.at >= ${Date.parse(day)} AND r.at < ${Date.parse(day) + DAY}` : NOTHING;
  const runs = await findRuns(dataset.id, sql`${olderThan(cursor)} ${onDay}`, limit + 1);
  return { items: await toRecords(dataset, runs.slice(0, limit), problemsOnly), next: nextAfter(runs, limit) };
}
