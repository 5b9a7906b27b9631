import { groupBy, sumBy } from "@/lib/model/collections";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { dayOf } from "@/lib/model/time";
import { HEALTHS } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { type Family, familiesOver, inSeconds } from "./family";

export async function ownerMetrics(catalogs: Catalog[], now: number): Promise<Family[]> {
  const groups = catalogs.flatMap(({ environment, datasets }) =>
    [...groupBy(datasets, ({ owner }) => owner ?? "")].map(([owner, owned]) => ({ environment, owner, owned })),
  );
  const healths = groups.flatMap((group) => HEALTHS.map((health) => ({ ...group, health })));
  const days = await db().prisma.ownerDay.findMany({
    where: { environment: { in: catalogs.map(({ environment }) => environment) }, day: dayOf(now) },
  });
  const byHealth = familiesOver(healths, ({ environment, owner, health }) => ({ environment, owner, health }));
  const byOwner = familiesOver(groups, ({ environment, owner }) => ({ environment, owner }));
  const today = familiesOver(days, ({ environment, owner }) => ({ environment, owner }));
  return [
    byHealth(
      "datasets",
      "Datasets by health.",
      ({ owned, health }) => owned.filter((entry) => entry.health === health).length,
    ),
    byOwner("quarantine_pending_rows", "Quarantined rows that wait for a steward.", ({ owned }) =>
      sumBy(owned, ({ pending }) => pending),
    ),
    today("today_received_rows", "Rows received by loads since midnight UTC.", ({ received }) => received),
    today("today_dropped_rows", "Of those, the rows dropped.", ({ dropped }) => dropped),
    today("today_quarantined_rows", "Of those, the rows quarantined.", ({ quarantined }) => quarantined),
    today("today_stopped_loads", "Loads stopped since midnight UTC.", ({ stopped }) => stopped),
  ];
}

export function datasetMetrics(catalogs: Catalog[]): Family[] {
  const all = catalogs.flatMap(({ environment, datasets }) =>
    datasets.map((entry) => ({ entry, labels: { environment, dataset: entry.name, owner: entry.owner ?? "" } })),
  );
  const withHealth = familiesOver(all, ({ entry, labels }) => ({ ...labels, health: entry.health }));
  const each = familiesOver(all, ({ labels }) => labels);
  return [
    withHealth("dataset_health", "1, with the dataset's health as a label.", () => 1),
    each("dataset_drop_ratio", "The latest drop rate, from 0 to 1.", ({ entry }) => entry.dropRate),
    each("dataset_drop_limit_ratio", "The drop rate above which it is unhealthy.", ({ entry }) =>
      entry.dropRate === null ? null : (entry.dropLimit ?? DEFAULT_DROP_LIMIT),
    ),
    each("dataset_last_run_timestamp_seconds", "When its newest run was.", ({ entry }) => inSeconds(entry.lastRunAt)),
    each("dataset_pending_rows", "Its pending quarantined rows, if it has any.", ({ entry }) => entry.pending || null),
    each("dataset_oldest_pending_timestamp_seconds", "When the oldest of those was quarantined.", ({ entry }) =>
      inSeconds(entry.oldestPendingAt),
    ),
  ];
}
