import { suggestRules } from "@/lib/engine/profile/suggest";
import { type Actor, maySeeRows } from "@/lib/model/actor";
import { maskPart } from "@/lib/model/profile/mask";
import type { ProfileQuery, Suggestions } from "@/lib/model/views/profiles";
import { db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import { findImportant } from "@/lib/services/datasets/importance";
import { loadDataset } from "@/lib/services/datasets/load";
import { chooseProfile, findCleared, findProfiles, loadWhole, toEntry } from "./stored";

export async function readSuggestions(
  actor: Actor,
  input: Omit<ProfileQuery, "baseline" | "segment">,
): Promise<Suggestions> {
  const { id, name, owner } = await loadDataset(db(), actor, "viewer", input);
  const stored = chooseProfile(await findProfiles(db(), id), name, input.profile);
  const { rows, columns } = await loadWhole(db(), stored);
  // A rule taken from a column that has drifted would make its fault the standard.
  const doubted = new Set(stored.accepted ? [] : toEntry(stored).drifted);
  const profile = { rows, columns: columns.filter((column) => !doubted.has(column.name)) };
  const shown = maySeeRows(actor, owner) ? await findCleared(db(), id) : new Set<string>();
  const contract = (await findCurrent(db(), id))?.contract;
  return suggestRules(maskPart(profile, shown), contract, (await findImportant(db(), [id])).has(id));
}
