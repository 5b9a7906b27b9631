import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { formatTime } from "@/lib/model/format";
import { DONE, type Done, type OneDataset } from "@/lib/model/views/common";
import type { OneProfile } from "@/lib/model/views/profiles";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { loadDataset, subjectOf } from "@/lib/services/datasets/load";
import { settleDriftApart } from "./compare";
import { chooseProfile, findProfiles, type Stored } from "./stored";

/** `change` gives the profile that it changed, if any. */
async function changeProfiles(
  actor: Actor,
  input: OneDataset,
  action: string,
  change: (tx: Transaction, history: Stored[]) => Promise<Stored | undefined>,
): Promise<Done> {
  const datasetId = await transact(async (tx) => {
    const dataset = await loadDataset(tx, actor, "editor", input);
    const changed = await change(tx, await findProfiles(tx, dataset.id));
    if (changed) await audit(tx, actor, action, subjectOf(dataset), `the profile of ${formatTime(changed.at)}`);
    return dataset.id;
  });
  await settleDriftApart(datasetId);
  return DONE;
}

/** What is made the baseline is thereby accepted. */
async function pin(tx: Transaction, { id, datasetId }: Stored): Promise<Stored> {
  await tx.prisma.profile.updateMany({ where: { datasetId, pinned: true }, data: { pinned: false } });
  return tx.prisma.profile.update({ where: { id }, data: { pinned: true, accepted: true } });
}

export function pinBaseline(actor: Actor, input: OneProfile): Promise<Done> {
  return changeProfiles(actor, input, "profile.pin", async (tx, history) => {
    const profile = chooseProfile(history, input.name, input.profile);
    if (profile.rows === 0) throw new SluiceError("invalid", "A profile of no rows cannot be a baseline.");
    return profile.pinned ? undefined : pin(tx, profile);
  });
}

export function unpinBaseline(actor: Actor, input: OneDataset): Promise<Done> {
  return changeProfiles(actor, input, "profile.unpin", async (tx, history) => {
    const pinned = history.find((each) => each.pinned);
    return pinned && tx.prisma.profile.update({ where: { id: pinned.id }, data: { pinned: false } });
  });
}

/** An older pin moves to the accepted profile, or the next one would raise the same drift again. */
export function acceptDrift(actor: Actor, input: OneProfile): Promise<Done> {
  return changeProfiles(actor, input, "drift.accept", async (tx, history) => {
    const profile = chooseProfile(history, input.name, input.profile);
    if (profile.accepted || profile.because === null) return undefined;
    if (history.some(({ pinned, at }) => pinned && at < profile.at)) return pin(tx, profile);
    return tx.prisma.profile.update({ where: { id: profile.id }, data: { accepted: true } });
  });
}
