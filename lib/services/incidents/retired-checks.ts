import { isFailing, type Trouble } from "@/lib/model/incidents/board";
import type { Db } from "@/lib/platform/store/current";
import { readChecks } from "@/lib/services/health/changes";

/** The checks of a trouble that is over which were retired, by hand or by a newer definition, and never passed. */
export async function findRetiredChecks(db: Db, trouble: Trouble): Promise<string[]> {
  if (isFailing(trouble)) return [];
  const { datasetId, symptoms, since } = trouble;
  const checks = (await readChecks(db, [datasetId])).get(datasetId)?.values() ?? [];
  const wasOverdue = symptoms.some(({ type }) => type === "overdue");
  return [...checks].flatMap(({ name, status, at, retiredAt, omittedAt }) => {
    const hasFailed = (status === "fail" || status === "error") && symptoms.some(({ check }) => check === name);
    const isRetired = Math.max(retiredAt ?? 0, omittedAt ?? 0) >= Math.max(at ?? 0, since);
    return isRetired && (hasFailed || wasOverdue) ? name : [];
  });
}
