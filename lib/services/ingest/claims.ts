// Retirement. Each declared thing keeps the last time its scope declared it, and each scope the times at which
// it listed everything. A thing is omitted from the first such time after its own, whatever order they came in.

import { groupBy } from "@/lib/model/collections";
import { onConflict, updateRows } from "@/lib/platform/store/bulk";
import { idList, textList } from "@/lib/platform/store/dialect";
import { literal, type Statement, sql } from "@/lib/platform/store/statement";
import { stampLayout } from "@/lib/services/datasets/stamp";
import { type Changes, markChanged } from "@/lib/services/health/changes";

/** The scope of what was seen to happen, which nobody declared. */
export const OBSERVED = "";

/** Environments never mix, so each has scopes of its own. */
export function scopeIn(environment: string, scope: string): string {
  return `${environment} ${scope}`;
}

/** An upsert that takes the sent row only if it was declared later than the stored one. */
export function keepNewest(table: string, key: string[], columns: string[] = []): Statement {
  const newer = literal(`WHERE excluded."declaredAt" > "${table}"."declaredAt"`);
  return sql`${onConflict(table, key, ["declaredAt", ...columns])} ${newer}`;
}

function omissionOf(table: string): Statement {
  return literal(
    `(SELECT min(c.at) FROM "Cutoff" c WHERE c.scope = "${table}".scope AND c.at > "${table}"."declaredAt")`,
  );
}

function outdated(table: string, scopes: string[]): Statement {
  return sql`scope IS NOT NULL AND scope IN ${textList(scopes)} AND coalesce("omittedAt", -1) <> coalesce(${omissionOf(table)}, -1)`;
}

function updateOmissions(table: string, scopes: string[]): Statement {
  return sql`UPDATE ${literal(`"${table}"`)} SET "omittedAt" = ${omissionOf(table)} WHERE ${outdated(table, scopes)}`;
}

function markEarlier(changes: Changes, datasetId: number, before: number | null, after: number | null): void {
  markChanged(changes, datasetId, Math.min(before ?? Infinity, after ?? Infinity));
}

/** A dataset is omitted once every scope that named it has dropped it, unless it was observed after that. Names those newly omitted. */
export async function settleOmissions(changes: Changes, datasetIds: Iterable<number>): Promise<string[]> {
  const claims = await changes.tx.query<{
    id: number;
    name: string;
    stored: number | null;
    scope: string;
    declaredAt: number;
    omittedAt: number | null;
  }>(sql`
    SELECT d.id, d.name, d."omittedAt" AS stored, c.scope, c."declaredAt", c."omittedAt"
    FROM "Dataset" d CROSS JOIN "Claim" c WHERE d.id IN ${idList(datasetIds)} AND c."datasetId" = d.id`);
  const changed: { id: number; omittedAt: number | null }[] = [];
  const omitted: string[] = [];
  for (const [id, own] of groupBy(claims, ({ id }) => id)) {
    const ended = Math.max(
      ...own.filter(({ scope }) => scope !== OBSERVED).map(({ omittedAt }) => omittedAt ?? Infinity),
    );
    const omittedAt = Number.isFinite(ended) && own.every(({ declaredAt }) => declaredAt < ended) ? ended : null;
    const stored = own[0]?.stored ?? null;
    if (omittedAt === stored) continue;
    changed.push({ id, omittedAt });
    if (stored === null && own[0]) omitted.push(own[0].name);
    markEarlier(changes, id, stored, omittedAt);
  }
  await updateRows(changes.tx, "Dataset", { omittedAt: "float" }, changed);
  return omitted;
}

/** Retires, or brings back, the checks and edges of these scopes. Gives the datasets whose claims changed. */
export async function settleScopes(changes: Changes, scopes: string[]): Promise<number[]> {
  if (scopes.length === 0) return [];
  const { tx } = changes;
  const checks = await tx.query<{ datasetId: number; before: number | null; after: number | null }>(sql`
    SELECT "datasetId", "omittedAt" AS before, ${omissionOf("Check")} AS after FROM "Check" WHERE ${outdated("Check", scopes)}`);
  for (const { datasetId, before, after } of checks) markEarlier(changes, datasetId, before, after);
  if (checks.length > 0) await tx.execute(updateOmissions("Check", scopes));
  const edges = await tx.query<{ datasetId: number }>(
    sql`${updateOmissions("Edge", scopes)} RETURNING "fromId" AS "datasetId"`,
  );
  await stampLayout(
    tx,
    [...checks, ...edges].map(({ datasetId }) => datasetId),
  );
  const claims = await tx.query<{ datasetId: number }>(sql`${updateOmissions("Claim", scopes)} RETURNING "datasetId"`);
  return claims.map(({ datasetId }) => datasetId);
}
