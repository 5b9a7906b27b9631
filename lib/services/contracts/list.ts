import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { diffContracts } from "@/lib/model/contract/diff";
import { isoTime } from "@/lib/model/time";
import type { Page } from "@/lib/model/views/common";
import type { ContractEntry, ContractsQuery } from "@/lib/model/views/contract";
import { pageAt } from "@/lib/model/views/position";
import { db } from "@/lib/platform/store/current";
import { loadDataset } from "@/lib/services/datasets/load";
import { findEntries, findParsed } from "./find";

/** Newest first. Changes are worked out here, since a late arrival can come between two entries. */
export async function listContracts(actor: Actor, query: ContractsQuery): Promise<Page<ContractEntry>> {
  const dataset = await loadDataset(db(), actor, "viewer", query);
  const entries = await findEntries(db(), dataset.id);
  const { items, next } = pageAt(
    entries.map((entry, position) => ({ entry, position, before: entries[position + 1] })),
    query,
  );
  const versions = items.flatMap(({ entry, before = entry }) => [entry.version, before.version]);
  const parsed = await findParsed(db(), dataset.id, versions);
  return {
    items: items.map(({ entry: { version, at, sentBy }, position, before }) => ({
      number: entries.length - position,
      version,
      at: isoTime(at),
      sentBy,
      current: position === 0,
      changes: before ? diffContracts(known(parsed, before.version).contract, known(parsed, version).contract) : [],
    })),
    next,
  };
}
