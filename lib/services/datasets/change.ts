import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { DONE, type Done } from "@/lib/model/views/common";
import type { DatasetChange } from "@/lib/model/views/dataset";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { audit } from "@/lib/services/audit";
import { settlePolicy } from "@/lib/services/contracts/policy";
import { markChanged, markRewritten } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { handBackToRules } from "@/lib/services/owners/apply";
import { loadDataset, refuseConsumer, subjectOf } from "./load";
import { retirementTime } from "./retirement";
import { refuseFreeing, refuseTaking } from "./taking";

/** When an edit by hand counts as stated: later than any import. */
const BY_HAND = Date.UTC(9999, 0);

interface Edit {
  action: string;
  data: Partial<Dataset>;
  detail?: string;
}

function fromTo(before: string | number | null, after: string | number | null): string {
  return `${before ?? "none"} to ${after ?? "none"}`;
}

function* editsOf(dataset: Dataset, change: DatasetChange, now: number): Generator<Edit> {
  const { owner, description, displayName, dropLimit, intervalHours, tier, retired } = change;
  if (owner !== undefined) {
    // The contact was the last owner's.
    const contact = owner === dataset.owner ? dataset.contact : null;
    const data = { owner, contact, ownerAt: owner ? BY_HAND : 0 };
    yield { action: "owner", data, detail: fromTo(dataset.owner, owner) };
  }
  if (description !== undefined) {
    yield {
      action: "description",
      data: { description: description || null, descriptionAt: description ? BY_HAND : 0 },
    };
  }
  if (displayName !== undefined) {
    if (dataset.type === "dataset")
      throw new SluiceError("invalid", "Only a consumer can be renamed. Give a dataset an alias, or merge it.");
    yield { action: "rename", data: { name: displayName, nameAt: BY_HAND }, detail: fromTo(dataset.name, displayName) };
  }
  if (dropLimit !== undefined && dropLimit !== (dataset.dropLimitByHand ? dataset.dropLimit : null)) {
    refuseConsumer(dataset, "drop limit");
    yield {
      action: "drop-limit",
      data: { dropLimit, dropLimitByHand: dropLimit !== null },
      detail: fromTo(dataset.dropLimit, dropLimit),
    };
  }
  if (intervalHours !== undefined && intervalHours !== (dataset.intervalByHand ? dataset.intervalHours : null)) {
    refuseConsumer(dataset, "interval");
    yield {
      action: "interval",
      data: { intervalHours, intervalByHand: intervalHours !== null },
      detail: `${fromTo(dataset.intervalHours, intervalHours)} hours`,
    };
  }
  if (tier !== undefined && tier !== (dataset.tierByHand ? dataset.tier : null)) {
    refuseConsumer(dataset, "tier");
    yield { action: "tier", data: { tier, tierByHand: tier !== null }, detail: fromTo(dataset.tier, tier) };
  }
  if (retired === undefined || retired === (dataset.health === "retired")) return;
  if (retired) yield { action: "retire", data: { retiredAt: retirementTime(dataset.name, dataset.lastRunAt, now) } };
  else if (dataset.retiredAt !== null) yield { action: "restore", data: { retiredAt: null } };
  else {
    const why = "was retired by a newer manifest or pipeline definition. It comes back when it is reported again";
    throw new SluiceError("conflict", `${dataset.name} ${why}.`);
  }
}

/** Edits a dataset or a consumer. */
export function changeDataset(actor: Actor, change: DatasetChange): Promise<Done> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const dataset = await loadDataset(tx, actor, "editor", change);
    if (change.owner) await refuseTaking(tx, actor, dataset, change.owner);
    if (change.owner === null && dataset.owner !== null)
      await refuseFreeing(tx, actor, dataset, "Emptying the owner of");
    for (const { action, data, detail } of editsOf(dataset, change, tx.now)) {
      await tx.prisma.dataset.update({ where: { id: dataset.id }, data });
      await audit(tx, actor, `dataset.${action}`, subjectOf(dataset), detail);
      if ("dropLimit" in data || "intervalHours" in data) markRewritten(changes, dataset.id, 0);
      else markChanged(changes, dataset.id, "retiredAt" in data ? (dataset.retiredAt ?? undefined) : undefined);
      if ("name" in data || "owner" in data) tx.bump("layout");
    }
    if (change.owner === null) await handBackToRules(changes, actor, dataset);
    await settlePolicy(changes, dataset.id);
    return DONE;
  });
}
