import { known } from "@/lib/model/collections";
import type { PipelineUpdate, Run } from "@/lib/model/report";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type FoldedGroup, findGroups, resolveGroups } from "./events";
import type { Intake } from "./intake";
import { replaceFoldedRuns } from "./refold";
import { updateKey } from "./updates";

const SOURCE = "early-failure";

interface Failure {
  id: number;
  pipelineId: number;
  pipeline: string;
  update: string;
  at: number;
  message: string | null;
}

async function failedBuilds(intake: Intake, failure: Failure): Promise<Run[]> {
  const builds = await intake.tx.query<{ id: number; dataset: string; flow: string | null; name: string }>(sql`
    SELECT DISTINCT d.id, d.name AS dataset, r.flow, c.name
    FROM "Run" r CROSS JOIN "Result" x CROSS JOIN "Check" c CROSS JOIN "Dataset" d
    WHERE x."runId" = r.id AND c.id = x."checkId" AND c.kind = 'build' AND d.id = r."datasetId" AND r."updateId" = (
      SELECT u.id FROM "PipelineUpdate" u
      WHERE u."pipelineId" = ${failure.pipelineId} AND u.at < ${failure.at} AND NOT u."failedBeforeFlows"
        AND EXISTS (SELECT 1 FROM "Run" own WHERE own."updateId" = u.id)
      ORDER BY u.at DESC LIMIT 1)`);
  const { pipeline, update, at } = failure;
  const message = failure.message ?? "The update failed before any flow started.";
  return builds.map(({ id, dataset, flow, name }): Run => {
    intake.ids.set(dataset, id);
    const checks: Run["checks"] = [{ name, kind: "build", status: "fail", message }];
    return {
      dataset,
      id: `${update}/${flow ?? name}`,
      at,
      mode: "load",
      pipeline,
      update,
      flow: flow ?? undefined,
      checks,
    };
  });
}

/**
 * An update that crashes while starting names no flow, yet a crash is never green: it fails the builds of the
 * update before it. Either of the two may arrive first, so later failures are looked at again too.
 */
export async function failEarlyUpdates(
  intake: Intake,
  reported: PipelineUpdate[],
  updateIds: Map<string, number>,
): Promise<void> {
  if (reported.length === 0) return;
  const reportedIds = reported.map((update) => known(updateIds, updateKey(update)));
  const failures = await intake.tx.query<Failure>(sql`
    SELECT u.id, u."pipelineId", p.name AS pipeline, u.key AS "update", u.at, u.message
    FROM (SELECT "pipelineId", min(at) AS at FROM "PipelineUpdate" WHERE id IN ${idList(reportedIds)} GROUP BY "pipelineId") AS s
    CROSS JOIN "PipelineUpdate" u CROSS JOIN "Pipeline" p
    WHERE u."pipelineId" = s."pipelineId" AND u.at >= s.at AND u."failedBeforeFlows" AND p.id = u."pipelineId"`);
  const groupOf = (groupId: number, runs: Run[]): FoldedGroup => ({
    groupId,
    runs,
    updates: [],
    definitions: [],
    rows: [],
  });
  // A later piece of its log may show that an update did reach its flows. Its group then ends up empty.
  const earlier = await findGroups(intake, SOURCE, reportedIds.map(String));
  const groups = new Map([...earlier.values()].map((groupId) => [groupId, groupOf(groupId, [])]));
  for (const failure of failures) {
    const key = String(failure.id);
    const groupId = known(await resolveGroups(intake, SOURCE, [key]), key);
    groups.set(groupId, groupOf(groupId, await failedBuilds(intake, failure)));
    updateIds.set(updateKey(failure), failure.id);
  }
  await replaceFoldedRuns(intake, [...groups.values()], updateIds);
}
