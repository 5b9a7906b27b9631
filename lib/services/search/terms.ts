import { PackedTexts } from "@/lib/model/packed-texts";
import type { SearchKind } from "@/lib/model/views/search";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { type Statement, sql } from "@/lib/platform/store/statement";
import type { Catalog } from "@/lib/services/datasets/catalog";
import { remember } from "@/lib/services/revision";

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

/** Gives the terms whose own text holds any of the words. */
type Finder = (words: string[], catalog: Catalog) => Term[];

function finderOver(named: Named[]): Finder {
  const names = new PackedTexts(named.map(({ name }) => name));
  const texts = new PackedTexts(named.map(({ name }) => name.toLowerCase()));
  const kinds = named.map(({ kind }) => kind);
  const datasetIds = named.map(({ datasetId }) => datasetId);
  return (words, { byId }) =>
    Array.from(new Set(words.flatMap((word) => texts.holding(word))), (index) => {
      const [kind, datasetId] = [kinds[index] as SearchKind, datasetIds[index]];
      const context = kind === "check" ? (byId.get(datasetId ?? 0)?.name ?? "") : "";
      return { kind, name: names.at(index), text: texts.at(index), context, datasetId };
    });
}

async function storedNames({ environment, datasets }: Catalog): Promise<Named[]> {
  const listed = new Set(datasets.map(({ id }) => id));
  const read = async (kind: SearchKind, from: Statement): Promise<Named[]> =>
    (await readRows<{ datasetId: number; name: string }>(db(), ["datasetId", "name"], from))
      .filter(({ datasetId }) => listed.has(datasetId))
      .map(({ datasetId, name }) => ({ kind, name, datasetId }));
  const pipelines = await db().query<{ name: string }>(
    sql`SELECT name FROM "Pipeline" WHERE environment = ${environment}`,
  );
  return [
    ...(await read("dataset", sql`FROM "Alias" WHERE environment = ${environment}`)),
    ...pipelines.map(({ name }): Named => ({ kind: "pipeline", name })),
    ...[...new Set(datasets.map(({ schema }) => schema))]
      .filter(Boolean)
      .map((name): Named => ({ kind: "schema", name })),
    ...(await read("check", sql`FROM "Check" WHERE "datasetId" IN ${idList(listed)}`)),
  ];
}

function editableNames({ byId, datasets }: Catalog): Named[] {
  const owners = new Map<string, string>();
  for (const owner of new Set(datasets.map(({ owner }) => owner))) if (owner) owners.set(owner.toLowerCase(), owner);
  return [
    ...[...byId.values()]
      .filter(({ type, health }) => type !== "dataset" && health !== "retired")
      .map(({ id, name }): Named => ({ kind: "consumer", name, datasetId: id })),
    ...Array.from(owners.values(), (name): Named => ({ kind: "owner", name })),
  ];
}

/** From two indexes, since owners and consumers' names change without a change of layout. */
export async function findTerms(catalog: Catalog, words: string[]): Promise<Term[]> {
  const { environment, revision } = catalog;
  const finders = await Promise.all([
    remember(`search stored ${environment}`, revision.layout, async () => finderOver(await storedNames(catalog))),
    remember(`search editable ${environment}`, revision.data, () => finderOver(editableNames(catalog))),
  ]);
  return finders.flatMap((find) => find(words, catalog));
}
