import type { Actor } from "@/lib/model/actor";
import type { MergeList, MergesQuery } from "@/lib/model/views/namesakes";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { findDatasetId } from "@/lib/services/datasets/find";
import { findMerges } from "./find";

export async function listMerges(actor: Actor, { dataset, cursor, limit, ...query }: MergesQuery): Promise<MergeList> {
  const environment = authoriseIn(actor, "viewer", query.environment);
  const only = dataset === undefined ? undefined : await findDatasetId(db(), environment, dataset);
  const all = await findMerges(environment, (id) => only === undefined || id === only);
  const end = cursor + limit;
  return { items: all.slice(cursor, end), next: end < all.length ? String(end) : null, total: all.length };
}
