import type { Actor } from "@/lib/model/actor";
import { BY_RULE, ownershipByRule } from "@/lib/model/owners";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { readRows, updateRows } from "@/lib/platform/store/bulk";
import { type Db, db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { NOTHING, sql } from "@/lib/platform/store/statement";
import { refuseTaking } from "@/lib/services/datasets/taking";
import { type Changes, markChanged } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { readOwnerRules } from "./read-rules";

export const OWNER_RULES_JOB = "owner rules";

const TRANSACTION_MS = 50;

type Unstated = Pick<Dataset, "id" | "name" | "owner">;
type Reowned = Pick<Dataset, "id" | "owner" | "ownerAt">;

/** The datasets whose owner is left to the rules. */
export function readUnstated(db: Db, ids?: number[]): Promise<Unstated[]> {
  const among = ids ? sql`AND id IN ${idList(ids)}` : NOTHING;
  const from = sql`FROM "Dataset" WHERE type = 'dataset' AND "ownerAt" <= ${BY_RULE} ${among}`;
  return readRows<Unstated>(db, ["id", "name", "owner"], from);
}

async function findReowned(db: Db, ids?: number[]): Promise<Reowned[]> {
  const rules = await readOwnerRules(db);
  return (await readUnstated(db, ids)).flatMap(({ id, name, owner }) => {
    const ownership = ownershipByRule(rules, name);
    return ownership.owner === owner ? [] : { id, ...ownership };
  });
}

async function reown(changes: Changes, reowned: Reowned[]): Promise<void> {
  await updateRows(changes.tx, "Dataset", { owner: "text", ownerAt: "float" }, reowned);
  for (const { id } of reowned) markChanged(changes, id);
  if (reowned.length > 0) changes.tx.bump("layout");
}

/** Brings owners into line with the rules, until `stop` aborts. It can be cut short and run again at any point. */
export async function applyOwnerRules(stop: AbortSignal): Promise<void> {
  const waiting = (await findReowned(db())).map(({ id }) => id);
  // A new owner refiles a dataset's whole history, so how many fit in a transaction depends on how long that is.
  for (let size = 2; waiting.length > 0 && !stop.aborted; ) {
    const ids = waiting.splice(0, size);
    const startedAt = await changeDatasets(async (changes) => {
      await reown(changes, await findReowned(changes.tx, ids));
      return changes.tx.now;
    });
    size = Math.ceil(size * Math.min(2, TRANSACTION_MS / (Date.now() - startedAt + 1)));
  }
}

/** For an edit that has just emptied a dataset's owner. `dataset` is as it was before. */
export async function handBackToRules(changes: Changes, actor: Actor, dataset: Dataset): Promise<void> {
  const reowned = await findReowned(changes.tx, [dataset.id]);
  for (const { owner } of reowned) await refuseTaking(changes.tx, actor, dataset, owner);
  await reown(changes, reowned);
}
