import { setImmediate as nextTurn } from "node:timers/promises";
import { chunksOf } from "@/lib/model/collections";
import { PackedTexts } from "@/lib/model/packed-texts";
import type { SearchKind } from "@/lib/model/views/search";
import { readTuples } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import { type Catalog, type Entry, isListed } from "@/lib/services/datasets/catalog";
import { followCatalog } from "@/lib/services/datasets/follow";
import { type Revision, remember } from "@/lib/services/revision";

/** One name by which something can be found. */
export interface Term {
  kind: SearchKind;
  name: string;
  /** The name in lower case. */
  text: string;
  /** Further text that words may match: the name of a check's dataset. */
  context: string;
  /** The dataset or consumer that it is, or belongs to. */
  datasetId: number | undefined;
}

type Named = { kind: SearchKind; name: string; datasetId?: number };

/** Takes the terms of one search. */
export interface Collector {
  /** Asked first, since one letter matches nearly everything and making each term would take most of the time. */
  mayWant(kind: SearchKind, text: string): boolean;
  take(term: Term): void;
}

/** Offers the terms whose own text holds any of the words. */
type Finder = (words: string[], catalog: Catalog, collector: Collector) => void;

function finderOver(named: Named[]): Finder {
  const names = new PackedTexts(named.map(({ name }) => name));
  const texts = new PackedTexts(named.map(({ name }) => name.toLowerCase()));
  const kinds = named.map(({ kind }) => kind);
  const datasetIds = named.map(({ datasetId }) => datasetId);
  return (words, { byId }, { mayWant, take }) => {
    const holding = words.map((word) => texts.holding(word));
    for (const index of holding.length > 1 ? new Set(holding.flat()) : (holding[0] ?? [])) {
      const kind = kinds[index] as SearchKind;
      const text = texts.at(index);
      if (!mayWant(kind, text)) continue;
      const datasetId = datasetIds[index];
      const context = kind === "check" ? (byId.get(datasetId ?? 0)?.name ?? "") : "";
      take({ kind, name: names.at(index), text, context, datasetId });
    }
  };
}

/** The stored names are indexed by ranges of this many datasets, so that a new check costs only its own range. */
const DATASETS_PER_SHARD = 500;

async function storedNames(entries: readonly Entry[]): Promise<Named[]> {
  const listed = entries.filter(isListed);
  const read = async (kind: SearchKind, table: string): Promise<Named[]> => {
    const from = sql`FROM ${literal(`"${table}"`)} WHERE "datasetId" IN ${idList(listed.map(({ id }) => id))}`;
    const rows = await readTuples<[number, string]>(db(), ["datasetId", "name"], from);
    return rows.map(([datasetId, name]) => ({ kind, name, datasetId }));
  };
  return [...(await read("dataset", "Alias")), ...(await read("check", "Check"))];
}

interface Shards {
  revision: Revision;
  finders: Finder[];
}

async function updateShards({ entries, revision }: Catalog, previous: Shards | undefined): Promise<Shards> {
  const isEarlier = previous?.revision.removals === revision.removals && previous.revision.data <= revision.data;
  const finders: Finder[] = [];
  for (const [position, shard] of chunksOf(entries, DATASETS_PER_SHARD).entries()) {
    const isSame = isEarlier && shard.every((entry) => entry.revision <= previous.revision.data);
    const kept = isSame ? previous.finders[position] : undefined;
    finders.push(kept ?? finderOver(await storedNames(shard)));
    if (!kept) await nextTurn();
  }
  return { revision, finders };
}

async function pipelineNames(environment: string): Promise<Named[]> {
  const rows = await readTuples<[string]>(db(), ["name"], sql`FROM "Pipeline" WHERE environment = ${environment}`);
  return rows.map(([name]) => ({ kind: "pipeline", name }));
}

function catalogNames({ entries }: Catalog): Named[] {
  const [schemas, spellings] = [new Set<string>(), new Set<string>()];
  const consumers: Named[] = [];
  for (const { id, name, type, health, schema, owner } of entries) {
    if (health === "retired") continue;
    if (type !== "dataset") consumers.push({ kind: "consumer", name, datasetId: id });
    if (type === "dataset" && schema) schemas.add(schema);
    if (type === "dataset" && owner) spellings.add(owner);
  }
  const owners = new Map(Array.from(spellings, (owner) => [owner.toLowerCase(), owner]));
  return [
    ...consumers,
    ...Array.from(schemas, (name): Named => ({ kind: "schema", name })),
    ...Array.from(owners.values(), (name): Named => ({ kind: "owner", name })),
  ];
}

function namesIn({ id, name, type, health, owner }: Entry): string {
  return JSON.stringify([id, name, type, health === "retired", owner]);
}

/** Owners and consumers' names change without a change of layout. */
async function findInCatalog(catalog: Catalog): Promise<Finder> {
  const finder = await followCatalog<Finder | undefined>(catalog, {
    key: "search catalog",
    begin: () => undefined,
    update: (before, { gone, come }) =>
      before && gone.map(namesIn).join() === come.map(namesIn).join() ? before : finderOver(catalogNames(catalog)),
  });
  return finder as Finder;
}

export async function findTerms(catalog: Catalog, words: string[], collector: Collector): Promise<void> {
  const { environment, revision } = catalog;
  const { finders } = await remember<Shards>(`search stored ${environment}`, revision.layout, (previous) =>
    updateShards(catalog, previous),
  );
  const pipelines = await remember(`search pipelines ${environment}`, revision.layout, async () =>
    finderOver(await pipelineNames(environment)),
  );
  for (const find of [await findInCatalog(catalog), pipelines, ...finders]) find(words, catalog, collector);
}
