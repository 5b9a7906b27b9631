import { groupBy, sumBy } from "@/lib/model/collections";
import { type Match, matchNames } from "@/lib/model/namesakes/match";
import type { SuggestedMerge } from "@/lib/model/views/namesakes";
import { db } from "@/lib/platform/store/current";
import { selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Catalog, readCatalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";

interface Matched {
  /** Differs whenever the names do. */
  signature: string;
  matches: Match[];
}

async function matchCatalog(
  { environment, datasets, revision }: Catalog,
  previous: Matched | undefined,
): Promise<Matched> {
  const aliases = await db().query<{ datasetId: number; name: string }>(sql`
    SELECT "datasetId", name FROM "Alias" WHERE environment = ${environment} AND name LIKE '%@%'`);
  const signature = [revision.removals, aliases.length, sumBy(datasets, ({ id }) => id)].join();
  // Most changes of layout are a new check or edge.
  if (previous?.signature === signature) return previous;
  const onServers = groupBy(aliases, ({ datasetId }) => datasetId);
  const serversOf = (id: number): string[] | undefined =>
    onServers.get(id)?.map(({ name }) => name.split("@")[1] ?? "");
  // Sample data cannot be merged with real data.
  const matches = [...groupBy(datasets, ({ sample }) => sample).values()].flatMap((same) =>
    matchNames(same.map(({ id, name }) => ({ id, name, servers: serversOf(id) }))),
  );
  return { signature, matches };
}

async function readMatches(environment: string): Promise<Match[]> {
  const catalog = await readCatalog(environment);
  const version = `${catalog.revision.layout} ${catalog.revision.removals} ${catalog.datasets.length}`;
  return (await remember<Matched>(`namesakes ${environment}`, version, (previous) => matchCatalog(catalog, previous)))
    .matches;
}

/** The positions of the pairs known to be two tables: by someone's word, by lineage, or by one check having run on both. */
async function findRefuted(environment: string, matches: Match[]): Promise<Set<number>> {
  const pairs = matches.map(({ from, into, isBare }, position) => ({
    position,
    a: from.id,
    b: into.id,
    bare: Number(isBare),
  }));
  const rows = await db().query<{ position: number }>(sql`
    SELECT p.position FROM (${selectRows({ position: "int", a: "int", b: "int", bare: "int" }, pairs)}) AS p
    WHERE EXISTS (SELECT 1 FROM "Edge" WHERE "fromId" = p.a AND "toId" = p.b)
      OR EXISTS (SELECT 1 FROM "Edge" WHERE "fromId" = p.b AND "toId" = p.a)
      OR (p.bare = 1 AND EXISTS (
        SELECT 1 FROM "Check" x CROSS JOIN "Check" y WHERE x."datasetId" = p.a AND y."datasetId" = p.b AND y.name = x.name))
      OR EXISTS (
        SELECT 1 FROM "Alias" x CROSS JOIN "DismissedMerge" d CROSS JOIN "Alias" y
        WHERE x."datasetId" IN (p.a, p.b) AND d.environment = ${environment} AND d."fromName" = x.name
          AND y.environment = ${environment} AND y.name = d."intoName"
          AND y."datasetId" IN (p.a, p.b) AND y."datasetId" <> x."datasetId")`);
  return new Set(rows.map(({ position }) => position));
}

/** The suggestions that involve a dataset for whose id `wanted` holds. */
export async function findMerges(environment: string, wanted: (id: number) => boolean): Promise<SuggestedMerge[]> {
  const matches = (await readMatches(environment)).filter(({ from, into }) => wanted(from.id) || wanted(into.id));
  if (matches.length === 0) return [];
  const refuted = await findRefuted(environment, matches);
  return matches
    .filter((_, position) => !refuted.has(position))
    .map(({ from, into, reason }) => ({ environment, from: from.name, into: into.name, reason }));
}
