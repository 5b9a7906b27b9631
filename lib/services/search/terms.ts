import type { SearchKind } from "@/lib/model/views/search";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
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

function term(kind: SearchKind, name: string, datasetId?: number, context = ""): Term {
  return { kind, name, text: name.toLowerCase(), context, datasetId };
}

async function loadStoredTerms({ environment, datasets }: Catalog): Promise<Term[]> {
  type Named = { datasetId: number; name: string };
  const names = new Map(datasets.map(({ id, name }) => [id, name]));
  const aliases = await db().query<Named>(
    sql`SELECT "datasetId", name FROM "Alias" WHERE environment = ${environment}`,
  );
  const pipelines = await db().query<Named>(sql`SELECT name FROM "Pipeline" WHERE environment = ${environment}`);
  const checks = await db().query<Named>(sql`
    SELECT c."datasetId", c.name FROM "Dataset" d CROSS JOIN "Check" c
    WHERE d.environment = ${environment} AND c."datasetId" = d.id`);
  const isListed = ({ datasetId }: Named): boolean => names.has(datasetId);
  return [
    ...aliases.filter(isListed).map(({ name, datasetId }) => term("dataset", name, datasetId)),
    ...pipelines.map(({ name }) => term("pipeline", name)),
    ...[...new Set(datasets.map(({ schema }) => schema))].filter(Boolean).map((name) => term("schema", name)),
    ...checks.filter(isListed).map(({ name, datasetId }) => term("check", name, datasetId, names.get(datasetId))),
  ];
}

function editableTerms({ byId, datasets }: Catalog): Term[] {
  const owners = new Map(datasets.flatMap(({ owner }) => (owner ? [[owner.toLowerCase(), owner]] : [])));
  return [
    ...[...byId.values()]
      .filter(({ type, health }) => type !== "dataset" && health !== "retired")
      .map(({ id, name }) => term("consumer", name, id)),
    ...Array.from(owners.values(), (name) => term("owner", name)),
  ];
}

/** In two lists, since owners and consumers' names change without a change of layout. */
export function readTerms(catalog: Catalog): Promise<Term[][]> {
  const { environment, revision } = catalog;
  return Promise.all([
    remember(`search stored ${environment}`, revision.layout, () => loadStoredTerms(catalog)),
    remember(`search editable ${environment}`, revision.data, () => editableTerms(catalog)),
  ]);
}
