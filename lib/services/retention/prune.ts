// What would otherwise grow for ever, apart from runs.
import type { Pace } from "@/lib/platform/pace";
import { type Db, db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { literal, type Statement, sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";

const ROWS_READ_AT_ONCE = 2000;
const ROWS_DELETED_AT_ONCE = 100;

interface Rule {
  table: string;
  /** Of a row named `t`. */
  isSpent(cutoff: number): Statement;
  /** Deletes what belongs to these rows. */
  erase?(tx: Transaction, ids: Statement): Promise<void>;
}

const RULES: Rule[] = [
  {
    table: "Incident",
    isSpent: (cutoff) => sql`t."mergedInto" IS NULL AND t."resolvedAt" < ${cutoff}
      AND NOT EXISTS (SELECT 1 FROM "IncidentEvent" e WHERE e."incidentId" = t.id AND e.at >= ${cutoff})
      AND NOT EXISTS (SELECT 1 FROM "Delivery" d WHERE d."incidentId" = t.id AND d.state = 'waiting')`,
    async erase(tx, ids): Promise<void> {
      const merged = sql`FROM "Incident" WHERE "mergedInto" IS NOT NULL AND "mergedInto" IN ${ids}`;
      for (const table of ["Delivery", "Alert", "IncidentEvent", "Trouble"])
        for (const incidents of [ids, sql`(SELECT id ${merged})`])
          await tx.execute(sql`DELETE FROM ${literal(`"${table}"`)} WHERE "incidentId" IN ${incidents}`);
      await tx.execute(sql`DELETE ${merged}`);
    },
  },
  {
    // The messages of an incident that went with its dataset.
    table: "Alert",
    isSpent: (
      cutoff,
    ) => sql`t."queuedAt" < ${cutoff} AND NOT EXISTS (SELECT 1 FROM "Incident" i WHERE i.id = t."incidentId")
      AND NOT EXISTS (SELECT 1 FROM "Delivery" d WHERE d."alertId" = t.id AND d.state = 'waiting')`,
    erase: async (tx, ids) => void (await tx.execute(sql`DELETE FROM "Delivery" WHERE "alertId" IN ${ids}`)),
  },
  {
    table: "SourceGroup",
    isSpent: (cutoff) => sql`t."heardAt" < ${cutoff}
      AND NOT EXISTS (SELECT 1 FROM "Run" r WHERE r."groupId" IS NOT NULL AND r."groupId" = t.id)`,
    async erase(tx, ids): Promise<void> {
      await tx.execute(sql`DELETE FROM "SourceEvent" WHERE "groupId" IN ${ids}`);
      await tx.execute(sql`DELETE FROM "SeenEvent" WHERE "groupId" IN ${ids}`);
    },
  },
  {
    // Counted back from the pipeline's newest update, as runs are from their dataset's.
    table: "PipelineUpdate",
    isSpent: (cutoff) => sql`t.at < ${cutoff}
      AND NOT EXISTS (SELECT 1 FROM "Run" r WHERE r."updateId" IS NOT NULL AND r."updateId" = t.id)
      AND EXISTS (SELECT 1 FROM "PipelineUpdate" u WHERE u."pipelineId" = t."pipelineId" AND u.at > t.at + ${Date.now() - cutoff})`,
  },
  { table: "Silence", isSpent: (cutoff) => sql`t.until < ${cutoff}` },
  { table: "Invitation", isSpent: (cutoff) => sql`t."expiresAt" < ${cutoff}` },
];

async function applyRule({ table, isSpent, erase }: Rule, cutoff: number, pace: Pace): Promise<void> {
  const name = literal(`"${table}"`);
  const findSpent = async (on: Db, after: number, until: number): Promise<number[]> => {
    const rows = await on.query<{ id: number }>(sql`
      SELECT id FROM ${name} t WHERE id > ${after} AND id <= ${until} AND ${isSpent(cutoff)} ORDER BY id LIMIT ${ROWS_DELETED_AT_ONCE}`);
    return rows.map(({ id }) => id);
  };
  const deleteSpent = async (tx: Transaction, after: number, until: number): Promise<void> => {
    // Asked again, since a row may have come back into use.
    const ids = idList(await findSpent(tx, after, until));
    await erase?.(tx, ids);
    await tx.execute(sql`DELETE FROM ${name} WHERE id IN ${ids}`);
  };
  // A stretch of ids at a time, so that no read holds up a page either.
  for (let after = 0; ; ) {
    const [stretch] = await db().query<{ last: number | null }>(sql`
      SELECT max(id) AS last FROM (SELECT id FROM ${name} WHERE id > ${after} ORDER BY id LIMIT ${ROWS_READ_AT_ONCE}) AS stretch`);
    const last = stretch?.last;
    if (!last) return;
    while ((await pace(() => findSpent(db(), after, last))).length > 0)
      await pace(() => transact((tx) => deleteSpent(tx, after, last)));
    after = last;
  }
}

export async function pruneBefore(cutoff: number, pace: Pace): Promise<void> {
  for (const rule of RULES) await applyRule(rule, cutoff, pace);
}
