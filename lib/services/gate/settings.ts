import type { Actor } from "@/lib/model/actor";
import type { Contract } from "@/lib/model/contract/schema";
import { GATE_OPTIONS, type GateOption } from "@/lib/model/gate/terms";
import { DONE, type Done, type OneDataset } from "@/lib/model/views/common";
import type { GateSettings, GateSettingsChange } from "@/lib/model/views/gate";
import type { GateSetting } from "@/lib/platform/generated/sqlite/client";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, refuseConsumer, subjectOf } from "@/lib/services/datasets/load";
import { requireOwner } from "@/lib/services/datasets/require-owner";
import { type Revision, readRevision, remember } from "@/lib/services/revision";
import { findUnpublished } from "./unpublished";

type Setting = Pick<GateSettings, "closeOn" | "byHand">;

function stored(closeOn: GateOption[]): string {
  return JSON.stringify(GATE_OPTIONS.filter((option) => closeOn.includes(option)));
}

/** Of all datasets that have one. They are read again only with the layout, which a change here counts as. */
export function readAllGateSettings({ layout }: Revision): Promise<ReadonlyMap<number, Setting>> {
  return remember("gate settings", layout, async () => {
    const rows = await readRows<GateSetting>(db(), ["datasetId", "byContract", "byHand"], sql`FROM "GateSetting"`);
    return new Map(
      rows.map(({ datasetId, byContract, byHand }): [number, Setting] => [
        datasetId,
        { closeOn: JSON.parse(byHand ?? byContract), byHand: byHand !== null },
      ]),
    );
  });
}

async function saveSetting(tx: Transaction, datasetId: number, data: Partial<GateSetting>): Promise<void> {
  await tx.prisma.gateSetting.upsert({ where: { datasetId }, create: { datasetId, ...data }, update: data });
  tx.bump("layout");
}

/** Keeps what the current contract says, so that the gate reads no contract. */
export async function settleGate(tx: Transaction, datasetId: number, gate: Contract["gate"]): Promise<void> {
  const byContract = stored(gate?.closeOn ?? []);
  const setting = await tx.prisma.gateSetting.findUnique({ where: { datasetId } });
  if (byContract !== (setting?.byContract ?? stored([]))) await saveSetting(tx, datasetId, { byContract });
}

export async function readGateSettings(actor: Actor, input: OneDataset): Promise<GateSettings> {
  const { id } = await loadDataset(db(), actor, "viewer", input);
  const setting = (await readAllGateSettings(await readRevision())).get(id) ?? { closeOn: [], byHand: false };
  return { ...setting, unpublished: [...((await findUnpublished(db(), [id])).get(id) ?? [])] };
}

export function changeGateSettings(actor: Actor, { closeOn, ...input }: GateSettingsChange): Promise<Done> {
  return transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "editor", input);
    refuseConsumer(dataset, "verdicts or deliveries");
    requireOwner(actor, dataset, "Choosing what closes the gate of");
    await saveSetting(tx, dataset.id, { byHand: closeOn && stored(closeOn) });
    const detail = closeOn ? `closes on ${["stated checks", ...new Set(closeOn)].join(", ")}` : "as the contract says";
    await audit(tx, actor, "gate.settings", subjectOf(dataset), detail);
    return DONE;
  });
}
