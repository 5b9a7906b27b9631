import { type Actor, maySeeRows } from "@/lib/model/actor";
import { maskDiff } from "@/lib/model/diff/mask";
import type { Diff } from "@/lib/model/diff/schema";
import { withVerdict } from "@/lib/model/diff/words";
import type { ById } from "@/lib/model/views/access";
import type { DiffView } from "@/lib/model/views/diffs";
import { db } from "@/lib/platform/store/current";
import { findDiff } from "./find";
import { readAllowance } from "./masks";

/** A diff's values are for the same people as quarantined rows. */
export async function readDiff(actor: Actor, { id }: ById): Promise<DiffView> {
  const { stored, dataset, mayDelete } = await findDiff(db(), actor, "viewer", id);
  const { environment, sentBy, datasetId } = stored;
  const diff: Diff = JSON.parse(stored.found);
  const owner = dataset?.owner ?? null;
  const seesValues = maySeeRows(actor, owner);
  const allowed = seesValues ? (await readAllowance(db(), datasetId))(diff.cleared) : [];
  const withheld = seesValues
    ? null
    : `Only ${owner === null ? "admins" : `stewards of ${owner}, and admins,`} can see values.`;
  return {
    id,
    environment,
    dataset: dataset?.name ?? null,
    sentBy,
    ...withVerdict(maskDiff(diff, allowed)),
    withheld,
    mayDelete,
  };
}
