import type { Actor, Permission } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { OneDataset } from "@/lib/model/views/common";
import type { Dataset } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { authoriseIn } from "@/lib/services/authorise";
import { findDatasetId } from "./find";

/** Authorises, and gives the dataset or consumer that a call names. */
export async function loadDataset(db: Db, actor: Actor, permission: Permission, input: OneDataset): Promise<Dataset> {
  const id = await findDatasetId(db, authoriseIn(actor, permission, input.environment), input.name);
  const [dataset] = await db.query<Dataset>(sql`SELECT * FROM "Dataset" WHERE id = ${id}`);
  if (!dataset) throw new SluiceError("not_found", `${input.name} has just been merged or removed.`);
  return dataset;
}

export function refuseConsumer({ name, type }: Dataset, what: string): void {
  if (type !== "dataset") throw new SluiceError("invalid", `${name} is a consumer, and a consumer has no ${what}.`);
}

/** How the audit log names it. */
export function subjectOf({ name, environment }: Pick<Dataset, "name" | "environment">): string {
  return `${name} in ${environment}`;
}
