import { groupBy } from "@/lib/model/collections";
import { counted, formatRate } from "@/lib/model/format";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import type { Note } from "@/lib/model/incidents/advance";
import { isFailing, presentSymptoms, type Trouble } from "@/lib/model/incidents/board";
import { describeFailure, type Failure, type Finding, STOPPED } from "@/lib/model/incidents/findings";
import { describeFollowUp } from "@/lib/model/incidents/vocabulary";
import { isOverLimit, share } from "@/lib/model/ledger";
import { HOUR } from "@/lib/model/time";
import { readRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { type Answered, playIncidents } from "@/lib/sample/incidents";
import { type Entry, readCatalog } from "@/lib/services/datasets/catalog";
import { readGraph } from "@/lib/services/lineage/graph";
import type { SampleSetting } from "@/lib/services/sample/setting";
import { eraseIncidents } from "./belongings";
import { emptyBoard, loadBoard, saveBoard } from "./board";
import { settleIncidents } from "./settle";

type Run = Record<"id" | "datasetId" | "at", number> &
  Record<"received" | "dropped" | "quarantined", number | null> & { stopped: boolean };
type Failed = Failure & { runId: number };

const UNNAMED_REPORTER = { pipeline: null, crashedUpdate: null };

function findingsOf({ at, stopped, received, dropped, quarantined }: Run, failed: Failed[]): Finding[] {
  const found = { at, isNews: true };
  const findings = failed.map((check): Finding => {
    return { ...found, type: "failed", check: check.name, because: describeFailure(check) };
  });
  if (stopped) return [...findings, { ...found, type: "stopped", because: STOPPED }];
  const rate = share((dropped ?? 0) + (quarantined ?? 0), received ?? 0);
  if (!isOverLimit(rate, DEFAULT_DROP_LIMIT)) return findings;
  const because = `Dropped ${formatRate(rate)} of ${counted(received ?? 0, "row")}, over its limit of ${formatRate(DEFAULT_DROP_LIMIT)}.`;
  return [...findings, { ...found, type: "overLimit", because }];
}

/** The spells of failure that have ended, as they would have been noted night by night. */
async function pastNotes(tx: Transaction, environment: string, datasets: Entry[]): Promise<Note[]> {
  const ofSample = sql`FROM "Run" WHERE "datasetId" IN ${idList(datasets.map(({ id }) => id))}`;
  const runs = await readRows<Run>(
    tx,
    ["id", "datasetId", "at", "stopped", "received", "dropped", "quarantined"],
    ofSample,
  );
  const failed = await tx.query<Failed>(sql`
    SELECT x."runId", c.name, c.kind, x.passed, x.failed, x.message FROM "Result" x JOIN "Check" c ON c.id = x."checkId"
    WHERE x.status = 'fail' AND x."runId" IN (SELECT id ${ofSample} AND status = 'fail')`);
  const failedIn = groupBy(failed, ({ runId }) => runId);
  const runsOf = groupBy(
    runs.sort((a, b) => a.at - b.at),
    ({ datasetId }) => datasetId,
  );
  return datasets.flatMap(({ id: datasetId, name, owner }) => {
    const notes = (runsOf.get(datasetId) ?? []).map((run): Note => {
      const times = { at: run.at, since: run.at, notedAt: run.at };
      const findings = findingsOf(run, failedIn.get(run.id) ?? []);
      return { datasetId, name, owner, environment, sample: true, ...UNNAMED_REPORTER, ...times, findings };
    });
    const ended = notes.slice(0, notes.findLastIndex(({ findings }) => findings.length === 0) + 1);
    return ended.filter(({ findings }, index) => findings.length > 0 || ended[index - 1]?.findings.length);
  });
}

/** What is wrong now, as it would have been noted when it began. */
function presentNote(trouble: Trouble): Note {
  const { since } = trouble;
  const findings = presentSymptoms(trouble).map((symptom) => ({ ...symptom, since, isNews: true }));
  return { ...trouble, ...UNNAMED_REPORTER, at: since, notedAt: since, findings };
}

async function addAnswer(tx: Transaction, { incident, by, response }: Answered, dataset: string): Promise<void> {
  const where = { id: incident.id };
  await tx.prisma.incident.update({ where, data: { respondedAt: incident.acknowledgedAt } });
  if (incident.resolvedAt === null || !response.followUp) return;
  const { check = null, reason, hours } = response.followUp;
  const at = Math.min(incident.resolvedAt + hours * HOUR, tx.now);
  await tx.prisma.incident.update({
    where,
    data: {
      followUpAt: at,
      followUpBy: by,
      followUpDataset: check && dataset,
      followUpCheck: check,
      followUpReason: reason,
    },
  });
  await tx.prisma.incidentEvent.create({
    data: { incidentId: incident.id, at, kind: "followUp", actor: by, text: describeFollowUp(check, dataset, reason) },
  });
}

/** The sample arrives at once, as history. Its incidents are replaced by those that it would have had night by night. */
export async function addSampleIncidents({ environment, now }: SampleSetting): Promise<void> {
  await settleIncidents();
  const catalog = await readCatalog(environment);
  const graph = await readGraph(catalog);
  const datasets = catalog.datasets.filter(({ sample }) => sample);
  await transact(async (tx) => {
    const { troubles } = await loadBoard(tx, sql`environment = ${environment} AND sample`);
    const notes = [...(await pastNotes(tx, environment, datasets)), ...troubles.filter(isFailing).map(presentNote)];
    await eraseIncidents(
      tx,
      datasets.map(({ id }) => id),
    );
    const board = emptyBoard();
    const answers = playIncidents(board, notes, graph, now);
    await saveBoard(tx, board);
    for (const answer of answers) await addAnswer(tx, answer, catalog.byId.get(answer.incident.datasetId)?.name ?? "");
  });
}
