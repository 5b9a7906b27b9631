import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { formatList, formatTime } from "@/lib/model/format";
import { accept } from "@/lib/model/gate/overrides";
import { HOUR } from "@/lib/model/time";
import { DONE, type Done, type OneDataset } from "@/lib/model/views/common";
import type { GateView, NewOverride } from "@/lib/model/views/gate";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { requireOwner } from "@/lib/services/datasets/require-owner";
import { askGate } from "./ask";
import { readGate } from "./read";

const DATASETS_AUDITED = 10;

async function loadOwned(db: Db, actor: Actor, input: OneDataset): Promise<Dataset> {
  const dataset = await loadDataset(db, actor, "editor", input);
  requireOwner(actor, dataset, "Overriding the gate of");
  return dataset;
}

/** Accepts what holds the gate now. It replaces the dataset's earlier override, and gives the gate's new answer. */
export async function overrideGate(actor: Actor, { hours, reason, ...input }: NewOverride): Promise<GateView> {
  const { id, name, environment } = await loadOwned(db(), actor, input);
  const { catalog, reasons, notes } = await askGate(environment, id, {});
  // What another override accepts is included, so that this one does not end when that one does.
  const concerns = [...reasons, ...notes.filter(({ waiver }) => waiver)]
    .map(({ concern }) => concern)
    .filter(({ parts }) => parts().length > 0);
  if (concerns.length === 0) {
    const why = reasons[0]?.concern.because() ?? "Its gate is open.";
    throw new SluiceError("conflict", `${name} has no fault to override. ${why}`);
  }
  const names = [...new Set(concerns.map(({ node }) => known(catalog.byId, node.id).name))];
  await transact(async (tx) => {
    const dataset = await loadOwned(tx, actor, input);
    const until = tx.now + Math.round(hours * HOUR);
    const accepted = JSON.stringify(accept(concerns, tx.now));
    const [where, data] = [{ datasetId: dataset.id }, { reason, madeBy: actor.name, at: tx.now, until, accepted }];
    await tx.prisma.gateOverride.upsert({ where, create: { ...where, ...data }, update: data });
    const detail = `until ${formatTime(until)}, for the faults of ${formatList(names, DATASETS_AUDITED)}: ${reason}`;
    await audit(tx, actor, "gate.override", subjectOf(dataset), detail);
  });
  return readGate(actor, { ...input, inputs: false });
}

export function revokeOverride(actor: Actor, input: OneDataset): Promise<Done> {
  return transact(async (tx) => {
    const dataset = await loadOwned(tx, actor, input);
    const where = { datasetId: dataset.id, until: { gt: tx.now } };
    if ((await tx.prisma.gateOverride.deleteMany({ where })).count > 0)
      await audit(tx, actor, "gate.revoke", subjectOf(dataset));
    return DONE;
  });
}
