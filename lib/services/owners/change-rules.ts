// Only admins set rules. A rule reaches datasets that do not exist yet, so no check at the time could tell whether it
// will show its maker rows, and admins see them all already.
import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import type { OwnerRuleInput, OwnerRuleView } from "@/lib/model/views/owners";
import { transact } from "@/lib/platform/store/transaction";
import { wakeJob } from "@/lib/platform/wake";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { applyOwnerRules, OWNER_RULES_JOB } from "./apply";

const PATIENCE_MS = 1000;

/** Most rules are applied by the time the call answers. The job finishes a large one. */
async function startApplying(): Promise<void> {
  await applyOwnerRules(AbortSignal.timeout(PATIENCE_MS));
  wakeJob(OWNER_RULES_JOB);
}

/** Replaces the schema's rule if it has one. */
export async function saveOwnerRule(actor: Actor, { schema, team }: OwnerRuleInput): Promise<OwnerRuleView> {
  authoriseAdmin(actor);
  const rule = await transact(async (tx) => {
    const before = await tx.prisma.ownerRule.findUnique({ where: { schema } });
    await audit(tx, actor, "owner-rule.save", schema, `${before?.team ?? "none"} to ${team}`);
    return tx.prisma.ownerRule.upsert({ where: { schema }, create: { schema, team }, update: { team } });
  });
  await startApplying();
  return rule;
}

export async function removeOwnerRule(actor: Actor, { id }: ById): Promise<Done> {
  authoriseAdmin(actor);
  await transact(async (tx) => {
    const rule = await tx.prisma.ownerRule.findUnique({ where: { id } });
    if (!rule) throw new SluiceError("not_found", `There is no owner rule ${id}.`);
    await tx.prisma.ownerRule.delete({ where: { id } });
    await audit(tx, actor, "owner-rule.remove", rule.schema, `was ${rule.team}`);
  });
  await startApplying();
  return DONE;
}
