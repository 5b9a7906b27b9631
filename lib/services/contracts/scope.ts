import { scopeIn } from "@/lib/services/ingest/claims";

/** By id, so that a version which names the dataset by an alias still retires what it omits. */
export function contractScope(datasetId: number): string {
  return `contract:${datasetId}`;
}

export function storedScope({ id, environment }: { id: number; environment: string }): string {
  return scopeIn(environment, contractScope(id));
}
