import type { OwnerRule } from "@/lib/platform/generated/sqlite/client";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";

export function readOwnerRules(db: Db): Promise<OwnerRule[]> {
  return db.query(sql`SELECT id, "schema", team FROM "OwnerRule" ORDER BY "schema"`);
}
