import type { Actor } from "@/lib/model/actor";
import type { Contract } from "@/lib/model/contract/schema";
import { GATE_OPTIONS, type GateOption } from "@/lib/model/gate/terms";
import { DONE, type Done, type OneDataset } from "@/lib/model/views/common";
import type { GateSettings, GateSettingsChange } from "@/lib/model/views/gate";
import { readRows } from "@/lib/platform/store/bulk";
import { type Db, db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, refuseConsumer, subjectOf } from "@/lib/services/datasets/load";
import { requireOwner } from "@/lib/services/datasets/require-owner";
import { findUnpublished } from "./unpublished";

type Setting = Pick<GateSettings, "closeOn" | "byHand">;

function stored(closeOn: GateOption[]): string {
  return JSON.stringify(GATE_OPTIONS.filter((option) => closeOn.includes(option)));
}

export async function findGateSettings(db: Db, datasetIds: number[]): Promise<Map<number, Setting>> {
  if (datasetIds.length === 0) return new Map();
  const rows = await readRows<{ datasetId: number; byContract: string; byHand: string | null }>(
    db,
    ["datasetId", "byContract", "byHand"],
    sql`FROM "GateSetting" WHERE "datasetId" IN ${idList(datasetIds)}`,
  );
  return new Map(
    rows.map(({ datasetId, byContract, byHand }) => [
      datasetId,
      { closeOn: JSON.parse(byHand ?? byContract), byHand: byHand !== null },
    ]),
  );
}

/** Keeps what the current contract says, so that the gate reads no contract. */
export async function settleGate({ prisma }: Db, datasetId: number, gate: Contract["gate"]): Promise<void> {
  const [where, data] = [{ datasetId }, { byContract: stored(gate?.closeOn ?? []) }];
  if (gate) await prisma.gateSetting.upsert({ where, create: { datasetId, ...data }, update: data });
  else await prisma.gateSetting.updateMany({ where, data });
}

export async function readGateSettings(actor: Actor, input: OneDataset): Promise<GateSettings> {
  const { id } = await loadDataset(db(), actor, "viewer", input);
  const setting = (await findGateSettings(db(), [id])).get(id) ?? { closeOn: [], byHand: false };
  return { ...setting, unpublished: [...((await findUnpublished(db(), [id])).get(id) ?? [])] };
}

export function changeGateSettings(actor: Actor, { closeOn, ...input }: GateSettingsChange): Promise<Done> {
  return transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "editor", input);
    refuseConsumer(dataset, "verdicts or deliveries");
    requireOwner(actor, dataset, "Choosing what closes the gate of");
    const [where, data] = [{ datasetId: dataset.id }, { byHand: closeOn && stored(closeOn) }];
    await tx.prisma.gateSetting.upsert({ where, create: { ...where, ...data }, update: data });
    const detail = closeOn ? `closes on ${["stated checks", ...new Set(closeOn)].join(", ")}` : "as the contract says";
    await audit(tx, actor, "gate.settings", subjectOf(dataset), detail);
    return DONE;
  });
}
