import type { Actor } from "@/lib/model/actor";
import { compareText } from "@/lib/model/collections";
import type { OneDataset, Page } from "@/lib/model/views/common";
import type { RunbookEntry } from "@/lib/model/views/runbook";
import { db } from "@/lib/platform/store/current";
import { loadDataset } from "@/lib/services/datasets/load";
import { findRunbookEntries } from "./find";

/** The whole dataset's step first, then by check. */
export async function listRunbook(actor: Actor, input: OneDataset): Promise<Page<RunbookEntry>> {
  const { id } = await loadDataset(db(), actor, "viewer", input);
  const entries = await findRunbookEntries(db(), id);
  return { items: entries.sort((a, b) => compareText(a.check ?? "", b.check ?? "")), next: null };
}
