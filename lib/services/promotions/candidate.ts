import { known } from "@/lib/model/collections";
import type { Rule } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { standingOf } from "@/lib/model/health/checks";
import { ruleNamed } from "@/lib/model/promotion/edit-contract";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import { readChecks } from "@/lib/services/health/changes";

/** A live check that only warns. */
export interface Candidate {
  dataset: Dataset;
  checkId: number;
  name: string;
  /** Undefined for another tool's rule. */
  stated: { version: string; contract: Contract; rule: Rule } | undefined;
}

export async function loadCandidate(db: Db, dataset: Dataset, name: string): Promise<Candidate> {
  const checks = known(await readChecks(db, [dataset.id]), dataset.id);
  const check = checks.get(name);
  if (!check) throw new SluiceError("not_found", `${dataset.name} has no check named "${name}".`);
  if (standingOf(check, checks, dataset, Date.now()).retired) throw new SluiceError("conflict", `${name} is retired.`);
  const current = await findCurrent(db, dataset.id);
  const rule = ruleNamed(current?.contract, name);
  const { action } = rule ?? check;
  if (action !== "warn") {
    const has = action ? `The action of ${name} is ${action}` : `No run has said what the action of ${name} is`;
    throw new SluiceError("conflict", `${has}. Only a check that warns can be promoted.`);
  }
  const stated = current && rule && { version: current.version, contract: current.contract, rule };
  return { dataset, checkId: check.id, name, stated };
}
