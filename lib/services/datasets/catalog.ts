import { entryOf } from "@/lib/model/collections";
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

export function isListed(entry: Entry): entry is ListedEntry {
  return entry.type === "dataset" && entry.health !== "retired";
}

/** An environment at one revision. A later one shares every entry that has not changed, at the same place. */
export class Catalog {
  private listed: readonly ListedEntry[] | undefined;

  readonly byId = {
    get: (id: number): Entry | undefined => this.entries[this.places.get(id) ?? this.entries.length],
  };

  constructor(
    readonly environment: string,
    readonly revision: Revision,
    /** Consumers and retired datasets too. */
    readonly entries: readonly Entry[] = [],
    /** Later catalogs add to it, since copying a map at each write would take longer than the write. */
    private readonly places = new Map<number, number>(),
  ) {}

  /** The datasets that lists and counts are made of. */
  get datasets(): readonly ListedEntry[] {
    this.listed ??= this.entries.filter(isListed);
    return this.listed;
  }

  with(revision: Revision, changed: Entry[]): Catalog {
    const { environment, places } = this;
    const entries = this.entries.slice();
    for (const entry of changed) entries[entryOf(places, entry.id, () => entries.length)] = entry;
    return new Catalog(environment, revision, entries, places);
  }
}

async function update(environment: string, revision: Revision, previous: Catalog | undefined): Promise<Catalog> {
  const base = previous?.revision.removals === revision.removals ? previous : undefined;
  const changed = await db().query<StoredEntry>(sql`
    SELECT id, name, type, sample, owner, contact, url, "dropLimit", tier, health, "healthSince", because, "liveChecks",
      warnings, kinds, faults, "dropRate", "usualRate", "lastRunAt", "recheckAt", "monitorAt", "monitorFrom",
      CASE WHEN "intervalHours" IS NOT NULL OR id IN (SELECT "datasetId" FROM "MonitorSetting") THEN 1 ELSE 0 END AS "statesLimits",
      pending, "oldestPendingAt", revision
    FROM "Dataset" WHERE revision > ${base?.revision.data ?? -1} AND environment = ${environment}`);
  // Most datasets have the same few.
  const kinds = new Map<string, Entry["kinds"]>();
  // With a field before the spread, V8 gives all entries one shape, and scans over them run three times as fast.
  const entries = changed.map((row) => ({
    schema: schemaOf(row.name),
    ...row,
    statesLimits: Boolean(row.statesLimits),
    kinds: entryOf(kinds, row.kinds, () => JSON.parse(row.kinds)),
    faults: parseFaults(row.faults),
  }));
  return (base ?? new Catalog(environment, revision)).with(revision, entries);
}

/** Every dataset's present state, in memory. After a write only the datasets that changed are read again. */
export async function readCatalog(environment: string): Promise<Catalog> {
  const revision = await readRevision();
  return remember<Catalog>(`catalog ${environment}`, revision.data, (previous) =>
    update(environment, revision, previous),
  );
}
