import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { OneDataset } from "@/lib/model/views/common";
import type { LineageNode } from "@/lib/model/views/lineage";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { type Catalog, type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { findDatasetId } from "@/lib/services/datasets/find";
import { type Graph, readGraph } from "./graph";
import { type KeyOf, readKeys } from "./keys";

/** The dataset or consumer that a lineage call is about, and what lies around it. */
export interface Subject {
  entry: Entry;
  catalog: Catalog;
  graph: Graph;
  withLapsed: boolean;
  keyOf: KeyOf;
}

export async function findSubject(actor: Actor, input: OneDataset & { lapsed: boolean }): Promise<Subject> {
  const environment = authoriseIn(actor, "viewer", input.environment);
  const id = await findDatasetId(db(), environment, input.name);
  const catalog = await readCatalog(environment);
  const entry = catalog.byId.get(id);
  if (!entry) throw new SluiceError("not_found", `${input.name} has just been removed.`);
  return {
    entry,
    catalog,
    graph: await readGraph(catalog, input.lapsed),
    withLapsed: input.lapsed,
    keyOf: await readKeys(catalog),
  };
}

export function describeNode(entry: Entry, keyOf: KeyOf): LineageNode {
  const { name, type, health, because, owner, contact, url } = entry;
  const standing = type === "dataset" ? { health, because } : { health: null, because: null };
  return { name, key: keyOf(entry), type, ...standing, owner, contact, url };
}
