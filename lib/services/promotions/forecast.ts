import type { Actor } from "@/lib/model/actor";
import { sumBy } from "@/lib/model/collections";
import { isEquivalent } from "@/lib/model/contract/guarantees";
import { modeOf } from "@/lib/model/contract/schema";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { ruleNamed } from "@/lib/model/promotion/edit-contract";
import { STRONGER_ACTIONS } from "@/lib/model/promotion/terms";
import type { DayRange } from "@/lib/model/ranges";
import { DAY } from "@/lib/model/time";
import type { Evidence, ForecastQuery } from "@/lib/model/views/promotions";
import { type RangeQuery, resolveRange, viewRange } from "@/lib/model/views/range";
import { readRows } from "@/lib/platform/store/bulk";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findParsed } from "@/lib/services/contracts/find";
import { loadDataset } from "@/lib/services/datasets/load";
import { type Candidate, loadCandidate } from "./candidate";
import { effectOf, judgesRows, type PastResult } from "./effects";

interface StoredResult extends PastResult {
  contract: string | null;
  leftOut: keyof Evidence["leftOut"] | null;
}

function readResults({ dataset, checkId }: Candidate, { first, last }: DayRange): Promise<StoredResult[]> {
  return readRows<StoredResult>(
    db(),
    ["mode", "status", "passed", "failed", "received", "removed", "contract", "leftOut"],
    sql`FROM (
      SELECT r.mode, x.status, x.passed, x.failed, r.received, r.contract,
        coalesce(r.dropped, 0) + coalesce(r.quarantined, 0) AS removed,
        CASE WHEN r.stopped THEN 'stopped' WHEN r.replaced THEN 'replaced'
          WHEN x.action <> 'warn' OR x.status = 'fail' THEN 'otherRule' END AS "leftOut"
      FROM "Run" r CROSS JOIN "Result" x
      WHERE r."datasetId" = ${dataset.id} AND r.at >= ${first * DAY} AND r.at < ${(last + 1) * DAY}
        AND x."runId" = r.id AND x."checkId" = ${checkId} AND x.status <> 'skipped') AS past`,
  );
}

/** The versions in which this name stood for another rule. */
async function findOtherVersions({ dataset, stated }: Candidate, results: StoredResult[]): Promise<Set<string | null>> {
  if (!stated) return new Set();
  const versions = [...new Set(results.flatMap(({ contract }) => contract ?? []))];
  const others = [...(await findParsed(db(), dataset.id, versions))].filter(([, { contract }]) => {
    const then = ruleNamed(contract, stated.rule.name);
    return !then || !isEquivalent(then, stated.rule);
  });
  return new Set(others.map(([version]) => version));
}

function whyNoRemoval({ stated }: Candidate, results: PastResult[]): string | null {
  const audits = stated
    ? modeOf(stated.contract) === "audit"
    : results.length > 0 && results.every(({ mode }) => mode === "audit");
  if (audits) return "An audit looks at published rows, and removes none.";
  const wholeTable = stated
    ? !judgesRows(stated.rule) || stated.rule.failures
    : results.length > 0 && results.every(({ failed }) => failed === null);
  return wholeTable ? "It judges the whole table, and names no rows to remove." : null;
}

async function evidenceFor(candidate: Candidate, query: RangeQuery): Promise<Evidence> {
  const { dataset, stated } = candidate;
  const range = resolveRange(query);
  const stored = await readResults(candidate, range);
  const otherVersions = await findOtherVersions(candidate, stored);
  const leftOut = { stopped: 0, replaced: 0, otherRule: 0 };
  const results = stored.filter((result) => {
    const why = result.leftOut ?? (otherVersions.has(result.contract) ? "otherRule" : null);
    if (why) leftOut[why] += 1;
    return !why;
  });
  const total = (amount: (result: PastResult) => number | boolean | null): number =>
    sumBy(results, (result) => Number(amount(result)));
  const limits = {
    maxDropRate: stated?.contract.maxDropRate ?? null,
    dropLimit: dataset.dropLimit ?? DEFAULT_DROP_LIMIT,
  };
  const noRemoval = whyNoRemoval(candidate, results);
  return {
    range: viewRange(query, range),
    loads: total(({ mode }) => mode === "load"),
    audits: total(({ mode }) => mode !== "load"),
    rowsPublished: total(({ mode, received, removed }) => mode === "load" && (received ?? 0) - removed),
    runsBroken: total(({ status, failed }) => status === "warn" || Boolean(failed)),
    // A reconciliation counts keys, not rows.
    rowsBroken: stated?.rule.test === "reconcile" ? 0 : total(({ failed }) => failed),
    runsInError: total(({ status }) => status === "error"),
    runsUncounted: noRemoval ? 0 : total(({ status, failed }) => status === "warn" && failed === null),
    leftOut,
    ...limits,
    effects: STRONGER_ACTIONS.map((action) =>
      effectOf(results, action, { rule: stated?.rule, ...limits }, action === "fail" ? null : noRemoval),
    ),
  };
}

/** What quarantine, drop and fail would each have done in a range. */
export async function readForecast(actor: Actor, query: ForecastQuery): Promise<Evidence> {
  const dataset = await loadDataset(db(), actor, "viewer", query);
  return evidenceFor(await loadCandidate(db(), dataset, query.check), query);
}
