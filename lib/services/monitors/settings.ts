import type { Actor } from "@/lib/model/actor";
import type { Contract } from "@/lib/model/contract/schema";
import type { MonitorSettings } from "@/lib/model/monitors";
import { DONE, type Done } from "@/lib/model/views/common";
import type { MonitorsChange } from "@/lib/model/views/monitors";
import type { Db } from "@/lib/platform/store/current";
import { audit } from "@/lib/services/audit";
import { loadDataset, refuseConsumer, subjectOf } from "@/lib/services/datasets/load";
import { type Changes, markRewritten } from "@/lib/services/health/changes";
import { changeDatasets } from "@/lib/services/health/refresh";
import { judgeAgain } from "./judge";

const NOTHING_SET = { stated: "{}", byHand: "{}" };

/** Says whether anything changed. */
async function rewrite(
  db: Db,
  datasetId: number,
  field: keyof typeof NOTHING_SET,
  edit: (stored: MonitorSettings) => object,
): Promise<boolean> {
  const where = { datasetId };
  const before = ((await db.prisma.monitorSetting.findUnique({ where })) ?? NOTHING_SET)[field];
  const update = { [field]: JSON.stringify(edit(JSON.parse(before)), (_key, value) => value ?? undefined) };
  if (update[field] === before) return false;
  await db.prisma.monitorSetting.upsert({ where, create: { datasetId, ...NOTHING_SET, ...update }, update });
  return true;
}

/** Takes in what the dataset's current contract says of its monitors. */
export async function settleMonitors(
  changes: Changes,
  datasetId: number,
  contract: Contract | undefined,
  intervalByHand: boolean,
): Promise<void> {
  const stated: MonitorSettings = {
    ...contract?.monitors,
    timezone: contract?.timezone === "UTC" ? undefined : contract?.timezone,
    freshnessWarns: (!intervalByHand && contract?.freshness?.action === "warn") || undefined,
  };
  if (await rewrite(changes.tx, datasetId, "stated", () => stated)) markRewritten(changes, datasetId, 0);
}

export function changeMonitors(actor: Actor, input: MonitorsChange): Promise<Done> {
  return changeDatasets(async (changes) => {
    const { tx } = changes;
    const { name: _name, environment: _environment, ...change } = input;
    const dataset = await loadDataset(tx, actor, "editor", input);
    refuseConsumer(dataset, "monitors");
    if (!(await rewrite(tx, dataset.id, "byHand", (stored) => ({ ...stored, ...change })))) return DONE;
    const detail = Object.entries(change).map(
      ([key, value]) => `${key}: ${String(value ?? "as the contract says") || "none"}`,
    );
    await audit(tx, actor, "monitor.settings", subjectOf(dataset), detail.join("; "));
    await judgeAgain(changes, dataset.id);
    return DONE;
  });
}
