import { compareText } from "@/lib/model/collections";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { flagsAmong } from "@/lib/model/health/episodes";
import { needsAttention } from "@/lib/model/health/tally";
import { DATASET_SORTS, type DatasetSort, NONE, type Order } from "@/lib/model/listing";
import { isCalled, wordsOf } from "@/lib/model/match";
import { sameTeam } from "@/lib/model/names";
import { byImpact } from "@/lib/model/reach";
import { isoTimeOrNull } from "@/lib/model/time";
import type { DatasetFilter, ListedDataset } from "@/lib/model/views/dataset-list";
import { HEALTHS, type Standing } from "@/lib/model/vocabulary";
import type { Graph } from "@/lib/services/lineage/graph";
import type { Catalog, Entry } from "./catalog";
import { sortedEntries } from "./follow";

type Compare = (a: Entry, b: Entry) => number;

const WORST_FIRST: readonly Standing[] = [...HEALTHS, "retired"];

export function isOnlyFlagged({ health, faults }: Entry): boolean {
  return faults.length > 0 && !needsAttention(health);
}

function comparing(sort: DatasetSort, order: Order, graph: Graph): Compare {
  const sign = order === "asc" ? 1 : -1;
  const impact: Compare = (a, b) => byImpact(graph.reachOf(a.id), graph.reachOf(b.id));
  const health: Compare = (a, b) =>
    WORST_FIRST.indexOf(a.health) - WORST_FIRST.indexOf(b.health) ||
    Number(isOnlyFlagged(b)) - Number(isOnlyFlagged(a));
  /** A missing value is last in either order. */
  function by(keyOf: (entry: Entry) => string | number | null): Compare {
    return (a, b) => {
      const x = keyOf(a);
      const y = keyOf(b);
      if (x === null || y === null) return Number(x === null) - Number(y === null);
      return sign * (x < y ? -1 : Number(x > y));
    };
  }
  const sorts: Record<DatasetSort, Compare> = {
    health: (a, b) => sign * health(a, b) || impact(a, b),
    impact: (a, b) => -sign * impact(a, b) || health(a, b),
    name: by(({ name }) => name),
    owner: by(({ owner }) => owner?.toLowerCase() ?? null),
    dropRate: by(({ dropRate }) => dropRate),
    lastRun: by(({ lastRunAt }) => lastRunAt),
    pending: by(({ pending }) => pending),
  };
  return (a, b) => sorts[sort](a, b) || compareText(a.name, b.name);
}

function hasStanding({ type, health, faults }: Entry, wanted: DatasetFilter["health"]): boolean {
  if (type !== "dataset") return false;
  if (!wanted) return health !== "retired";
  return wanted === "attention" ? needsAttention(health, faults) : health === wanted;
}

function matching({ q, schema, owner, kind, kindHealth }: DatasetFilter): (entry: Entry) => boolean {
  const words = wordsOf(q ?? "");
  const wantedSchema = schema?.toLowerCase();
  return (entry) =>
    (!schema || (entry.schema || NONE) === wantedSchema) &&
    (!owner || sameTeam(entry.owner ?? NONE, owner)) &&
    (!kind || (kindHealth ? entry.kinds[kind] === kindHealth : kind in entry.kinds)) &&
    isCalled(entry, words);
}

/** Every dataset that passes a filter, in its order. */
export async function selectDatasets(catalog: Catalog, graph: Graph, filter: DatasetFilter): Promise<readonly Entry[]> {
  const { sort = "health", order = DATASET_SORTS[sort], health, q, schema, owner, kind } = filter;
  const sorted = await sortedEntries(catalog, {
    key: `datasets ${health} ${sort} ${order}`,
    basis: sort === "health" || sort === "impact" ? graph.version : undefined,
    includes: (entry) => hasStanding(entry, health),
    compare: comparing(sort, order, graph),
  });
  return q || schema || owner || kind ? sorted.filter(matching(filter)) : sorted;
}

export function viewListed(entry: Entry, graph: Graph): ListedDataset {
  const { name, schema, health, healthSince, because, owner, liveChecks, warnings, lastRunAt } = entry;
  return {
    name,
    schema,
    health,
    healthSince: isoTimeOrNull(healthSince),
    because,
    owner,
    liveChecks,
    warnings,
    flags: flagsAmong(entry.faults),
    dropRate: entry.dropRate,
    usualRate: entry.usualRate,
    dropLimit: entry.dropLimit ?? DEFAULT_DROP_LIMIT,
    lastRunAt: isoTimeOrNull(lastRunAt),
    pending: entry.pending,
    impact: graph.reachOf(entry.id),
  };
}
