// Keeps promotions true to the contract that is in use, and tells a check that runs a file which lacks one.
import { isEquivalent } from "@/lib/model/contract/guarantees";
import type { Rule } from "@/lib/model/contract/rules";
import { formatDate, formatList } from "@/lib/model/format";
import { ruleNamed } from "@/lib/model/promotion/edit-contract";
import { isOpen, type PromotionState } from "@/lib/model/promotion/terms";
import type { Promotion } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findParsed } from "@/lib/services/contracts/find";

interface InUse {
  version: string;
  /** It has been in use before, so it may be an old checkout and not a decision. */
  isKnown: boolean;
}

function nextState(
  { state, action, decidedAt }: Promotion,
  proposed: Rule | undefined,
  rule: Rule | undefined,
  { version, isKnown }: InUse,
): { state: PromotionState; outcome: string | null } | undefined {
  const lapsed = (how: string): ReturnType<typeof nextState> => ({
    state: "lapsed",
    outcome: `Version ${version} of the contract ${how}.`,
  });
  if (!isOpen(state)) {
    if (rule?.action !== "warn") return undefined;
    return isKnown && decidedAt !== null ? { state: "approved", outcome: null } : lapsed("made it warn again");
  }
  if (!rule) return lapsed("removed the check");
  if (rule.action === action) return { state: "applied", outcome: `In use since version ${version} of the contract.` };
  if (rule.action !== "warn") return lapsed(`gave it the action ${rule.action}`);
  return proposed && isEquivalent(proposed, rule)
    ? undefined
    : lapsed("changed the rule, so the evidence is out of date");
}

/** Call when a version becomes the dataset's contract. */
export async function settlePromotions(tx: Db, datasetId: number, inUse: InUse): Promise<void> {
  const promotions = await tx.query<Promotion & { baseVersion: string }>(sql`
    SELECT * FROM "Promotion" WHERE state IN ('proposed', 'approved', 'applied') AND "baseVersion" IS NOT NULL
      AND id IN (SELECT max(id) FROM "Promotion" WHERE "datasetId" = ${datasetId} GROUP BY "checkName")`);
  if (promotions.length === 0) return;
  const parsed = await findParsed(tx, datasetId, [inUse.version, ...promotions.map(({ baseVersion }) => baseVersion)]);
  for (const promotion of promotions) {
    const ruleIn = (version: string): Rule | undefined => ruleNamed(parsed.get(version)?.contract, promotion.checkName);
    const data = nextState(promotion, ruleIn(promotion.baseVersion), ruleIn(inUse.version), inUse);
    if (data) await tx.prisma.promotion.update({ where: { id: promotion.id }, data });
  }
}

/** What to tell the sender of a version in which an approved check still only warns. */
export async function describeUnapplied(environment: string, name: string, version: string): Promise<string | null> {
  const approved = await db().query<Promotion & { decidedAt: number }>(sql`
    SELECT p."datasetId", p."checkName", p.action, p."decidedAt" FROM "Alias" a CROSS JOIN "Promotion" p
    WHERE a.environment = ${environment} AND a.name = ${name} AND p."datasetId" = a."datasetId"
      AND p.state = 'approved' AND p."baseVersion" IS NOT NULL ORDER BY p.id`);
  if (!approved[0]) return null;
  const contract = (await findParsed(db(), approved[0].datasetId, [version])).get(version)?.contract;
  const changes = approved
    .filter(({ checkName }) => ruleNamed(contract, checkName)?.action === "warn")
    .map(({ checkName, action, decidedAt }) => `${checkName} to ${action} (approved ${formatDate(decidedAt)})`);
  if (changes.length === 0) return null;
  const remedy = "Update the file, or take the diff from the dataset's Contract tab.";
  return `Version ${version} of the contract ran, and it lacks the promotion of ${formatList(changes, 5)}. ${remedy}`;
}
