import { type Fault, parseFaults } from "@/lib/model/health/faults";
import { schemaOf } from "@/lib/model/names";
import type { Tier } from "@/lib/model/tier";
import type { Health, Kind, NodeType, Standing } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import type { Owed } from "@/lib/services/health/owed";
import { type Revision, readRevision, remember } from "@/lib/services/revision";

/** The present state of a dataset or consumer. */
export interface Entry extends Owed {
  id: number;
  name: string;
  schema: string;
  type: NodeType;
  sample: boolean;
  owner: string | null;
  contact: string | null;
  url: string | null;
  dropLimit: number | null;
  tier: Tier | null;
  /** A consumer's is `unmonitored` or `retired`. */
  health: Standing;
  healthSince: number | null;
  because: string | null;
  liveChecks: number;
  warnings: number;
  kinds: Partial<Record<Kind, Health>>;
  faults: readonly Fault[];
  dropRate: number | null;
  usualRate: number | null;
  lastRunAt: number | null;
  /** When time alone next changes its health. */
  recheckAt: number | null;
  /** It may have a stated interval, or a stated limit on its rows. */
  statesLimits: boolean;
  pending: number;
  oldestPendingAt: number | null;
  /** Revision.data at its last change, its runs and days included. */
  revision: number;
}

type StoredEntry = Omit<Entry, "kinds" | "faults" | "schema"> & { kinds: string; faults: string | null };

export type ListedEntry = Entry & { health: Health };

export interface Catalog {
  environment: string;
  revision: Revision;
  /** Consumers and retired datasets too. */
  byId: ReadonlyMap<number, Entry>;
  /** The datasets that lists and counts are made of. */
  datasets: readonly ListedEntry[];
}

async function update(environment: string, revision: Revision, previous: Catalog | undefined): Promise<Catalog> {
  const base = previous?.revision.removals === revision.removals ? previous : undefined;
  const changed = await db().query<StoredEntry>(sql`
    SELECT id, name, type, sample, owner, contact, url, "dropLimit", tier, health, "healthSince", because, "liveChecks",
      warnings, kinds, faults, "dropRate", "usualRate", "lastRunAt", "recheckAt", "monitorAt", "monitorFrom",
      CASE WHEN "intervalHours" IS NOT NULL OR id IN (SELECT "datasetId" FROM "MonitorSetting") THEN 1 ELSE 0 END AS "statesLimits",
      pending, "oldestPendingAt", revision
    FROM "Dataset" WHERE revision > ${base?.revision.data ?? -1} AND environment = ${environment}`);
  const byId = new Map(base?.byId);
  // With a field before the spread, V8 gives all entries one shape, and scans over them run three times as fast.
  for (const row of changed) {
    byId.set(row.id, {
      schema: schemaOf(row.name),
      ...row,
      statesLimits: Boolean(row.statesLimits),
      kinds: JSON.parse(row.kinds),
      faults: parseFaults(row.faults),
    });
  }
  const datasets = [...byId.values()].filter(
    (entry): entry is ListedEntry => entry.type === "dataset" && entry.health !== "retired",
  );
  return { environment, revision, byId, datasets };
}

/** Every dataset's present state, in memory. After a write only the datasets that changed are read again. */
export async function readCatalog(environment: string): Promise<Catalog> {
  const revision = await readRevision();
  return remember<Catalog>(`catalog ${environment}`, revision.data, (previous) =>
    update(environment, revision, previous),
  );
}
