import { schemaOf } from "@/lib/model/names";
import type { Health, Kind, NodeType, Standing } from "@/lib/model/vocabulary";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { type Revision, readRevision, remember } from "@/lib/services/revision";

/** The present state of a dataset or consumer. */
export interface Entry {
  id: number;
  name: string;
  schema: string;
  type: NodeType;
  sample: boolean;
  owner: string | null;
  contact: string | null;
  url: string | null;
  dropLimit: number | null;
  /** A consumer's is `unmonitored` or `retired`. */
  health: Standing;
  healthSince: number | null;
  because: string | null;
  liveChecks: number;
  warnings: number;
  kinds: Partial<Record<Kind, Health>>;
  dropRate: number | null;
  usualRate: number | null;
  lastRunAt: number | null;
  pending: number;
  oldestPendingAt: number | null;
  /** Revision.data at its last change, its runs and days included. */
  revision: number;
}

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
  const changed = await db().query<Omit<Entry, "kinds" | "schema"> & { kinds: string }>(sql`
    SELECT id, name, type, sample, owner, contact, url, "dropLimit", health, "healthSince", because, "liveChecks",
      warnings, kinds, "dropRate", "usualRate", "lastRunAt", pending, "oldestPendingAt", revision
    FROM "Dataset" WHERE revision > ${base?.revision.data ?? -1} AND environment = ${environment}`);
  const byId = new Map(base?.byId);
  // With a field before the spread, V8 gives all entries one shape, and scans over them run three times as fast.
  for (const row of changed) byId.set(row.id, { schema: schemaOf(row.name), ...row, kinds: JSON.parse(row.kinds) });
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
