// Why the lead is the likely cause, and what changed as it began. Messages carry it, so it quotes no check's message.
import { known } from "@/lib/model/collections";
import { diffContracts } from "@/lib/model/contract/diff";
import { counted, formatCount, formatDuration, formatRate, formatTime } from "@/lib/model/format";
import type { Trouble } from "@/lib/model/incidents/board";
import { describeBond } from "@/lib/model/incidents/bonds";
import { isSilence } from "@/lib/model/incidents/findings";
import { TIMING } from "@/lib/model/incidents/vocabulary";
import { failingShare } from "@/lib/model/ledger";
import { hopsFrom } from "@/lib/model/lineage";
import { datasetLink, lineageLink, type Query } from "@/lib/model/links";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import type { Evidence } from "@/lib/model/views/incidents";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { findEntries, findParsed } from "@/lib/services/contracts/find";
import type { Graph } from "@/lib/services/lineage/graph";

const MOVERS_SHOWN = 2;
const ORDINARY_RESIZE = 0.25;
const CHANGES_SHOWN = 3;
const CONTRACTS_SHOWN = 2;
const COLUMN_CHANGES = new Map([
  ["no_missing_columns", "columns are missing"],
  ["no_extra_columns", "there are columns that the contract does not list"],
  ["no_retyped_columns", "columns have another type"],
]);

interface RunRow {
  id: number;
  key: string;
  at: number;
  delivery: string | null;
  received: number | null;
}

interface ResultRow {
  runId: number;
  name: string;
  status: string;
  passed: number | null;
  failed: number | null;
}

function within({ environment }: Trouble, query?: Query): Query {
  return { ...query, environment: environment !== DEFAULT_ENVIRONMENT && environment };
}

function fromLineage(lead: Trouble, members: Trouble[], graph: Graph): Evidence[] {
  const below = hopsFrom(lead.datasetId, graph.downstream);
  const effects = new Set(members.map(({ datasetId }) => datasetId).filter((id) => below.has(id))).size;
  const bond = describeBond(lead.bond, members.filter((each) => each.bond === lead.bond).length);
  const upstream = `It is the furthest upstream of ${formatCount(effects + 1)} datasets that failed close together.`;
  return [
    ...(bond ? [{ text: bond, path: null }] : []),
    ...(effects > 0 ? [{ text: upstream, path: lineageLink(lead.name, within(lead)) }] : []),
  ];
}

/** Warnings count here: a rule that only warns often moves first. */
function whatMoved(lead: Trouble, results: ResultRow[], before: Map<string, ResultRow>): Evidence[] {
  const linkTo = (check: string): string => datasetLink(lead.name, within(lead, { check }));
  const columns = results
    .filter(({ name, status }) => COLUMN_CHANGES.has(name) && status !== "pass" && before.get(name)?.status === "pass")
    .map(({ name }) => ({ text: `Its schema changed in that run: ${COLUMN_CHANGES.get(name)}.`, path: linkTo(name) }));
  const movers = results
    .flatMap((result) => {
      const earlier = before.get(result.name);
      const [from, to] = [earlier ? failingShare(earlier) : null, failingShare(result)];
      return from !== null && to && to >= 2 * from ? { name: result.name, from, to, rise: to - from } : [];
    })
    .sort((a, b) => b.rise - a.rise)
    .slice(0, MOVERS_SHOWN)
    // One more row in 5,000 can double a share.
    .filter(({ rise }, _index, [greatest]) => rise * 10 >= (greatest?.rise ?? 0))
    .map(({ name, from, to }) => ({
      text: `The share of rows that break ${name} went from ${formatRate(from)} to ${formatRate(to)}.`,
      path: linkTo(name),
    }));
  return [...columns, ...movers];
}

function describeResize(rows: number | null, before: number | null): string {
  if (rows === null || before === null || Math.abs(rows - before) <= before * ORDINARY_RESIZE) return "";
  return ` It had ${counted(rows, "row")}, and the one before had ${formatCount(before)}.`;
}

async function fromRuns(db: Db, lead: Trouble): Promise<Evidence[]> {
  if (lead.symptoms.every(isSilence)) return [];
  const runs = sql`SELECT id, key, at, delivery, received FROM "Run" WHERE "datasetId" = ${lead.datasetId}`;
  const [first] = await db.query<RunRow>(sql`${runs} AND at >= ${lead.since} ORDER BY at LIMIT 1`);
  // A limit that was tightened, say, begins a trouble with no run.
  if (!first || first.at > lead.since) return [];
  const [previous] = await db.query<RunRow>(sql`${runs} AND at < ${lead.since} ORDER BY at DESC LIMIT 1`);
  const results = await db.query<ResultRow>(sql`
    SELECT x."runId", c.name, x.status, x.passed, x.failed FROM "Result" x JOIN "Check" c ON c.id = x."checkId"
    WHERE x."runId" IN (${first.id}, ${previous?.id ?? first.id}) AND x.comparison IS NULL`);
  const before = new Map(results.filter(({ runId }) => runId !== first.id).map((result) => [result.name, result]));
  const what = first.delivery === null ? `run ${first.key}` : `the delivery ${first.delivery}`;
  return [
    {
      text: `It began with ${what}, on ${formatTime(first.at)}.${describeResize(first.received, previous?.received ?? null)}`,
      path: datasetLink(lead.name, within(lead, { tab: "runs", run: first.key })),
    },
    ...whatMoved(
      lead,
      results.filter(({ runId }) => runId === first.id),
      before,
    ),
  ];
}

/** Of the lead, or of a dataset upstream, which need not be failing itself. */
async function fromContracts(db: Db, lead: Trouble, graph: Graph): Promise<Evidence[]> {
  const suspects = [lead.datasetId, ...hopsFrom(lead.datasetId, graph.upstream).keys()];
  const recent = await db.query<{ datasetId: number; name: string; at: number }>(sql`
    SELECT e."datasetId", d.name, e.at FROM "ContractEntry" e JOIN "Dataset" d ON d.id = e."datasetId"
    WHERE e."datasetId" IN ${idList(suspects)} AND e.at BETWEEN ${lead.since - TIMING.effectAfterCause} AND ${lead.since}
      AND EXISTS (SELECT 1 FROM "ContractEntry" o WHERE o."datasetId" = e."datasetId" AND o.at < e.at)
    ORDER BY e.at DESC LIMIT ${CONTRACTS_SHOWN}`);
  const evidence: Evidence[] = [];
  for (const { datasetId, name, at } of recent) {
    const [next, old] = (await findEntries(db, datasetId)).filter((entry) => entry.at <= at);
    if (!next || !old) continue;
    const parsed = await findParsed(db, datasetId, [next.version, old.version]);
    const changes = diffContracts(known(parsed, old.version).contract, known(parsed, next.version).contract);
    if (changes.length === 0) continue;
    const whose = datasetId === lead.datasetId ? "Its contract" : `The contract of ${name}, upstream,`;
    const more = changes.length - CHANGES_SHOWN;
    const text = [
      `${whose} changed ${formatDuration(lead.since - at)} before.`,
      ...changes.slice(0, CHANGES_SHOWN).map((change) => change.text),
      ...(more > 0 ? [`There ${more > 1 ? "are" : "is"} ${counted(more, "more change")}.`] : []),
    ].join(" ");
    evidence.push({ text, path: datasetLink(name, within(lead, { tab: "contract", version: next.version })) });
  }
  return evidence;
}

export async function readEvidence(db: Db, lead: Trouble, members: Trouble[], graph: Graph): Promise<Evidence[]> {
  return [
    ...fromLineage(lead, members, graph),
    ...(await fromRuns(db, lead)),
    ...(await fromContracts(db, lead, graph)),
  ];
}
