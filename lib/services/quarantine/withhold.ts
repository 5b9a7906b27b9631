// The engine keeps the columns that its contract masks out of its results. The server can mask more, so it does the
// same for those: a reconciliation's keys and a measure's value are read by everyone.
import { type MayShow, mayShowUnder } from "@/lib/engine/plan";
import { groupBy } from "@/lib/model/collections";
import type { Comparison } from "@/lib/model/comparison";
import { columnsOf, type Rule, rulesOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import type { Run } from "@/lib/model/report";
import type { Db } from "@/lib/platform/store/current";
import { idList, textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { findParsed } from "@/lib/services/contracts/find";
import { withholdTotals } from "@/lib/services/incidents/withhold-totals";

const WITHHELD = "Its details are left out, as they come from a masked column.";
const NO_DETAILS: Comparison = { totals: [], differences: [], more: 0 };

function shownOf(rule: Rule, mayShow: MayShow): string {
  if (rule.test === "measure") return String(mayShow.aggregate(rule.measure));
  if (rule.test !== "reconcile") return "";
  const { by, measures } = rule.reconciliation;
  return String([
    Object.values(by).map((key) => mayShow.key(key, false)),
    Object.values(measures).map(mayShow.aggregate),
  ]);
}

/** The checks whose results under this contract show something of these columns. */
function tellingChecks(contract: Contract, masked: ReadonlySet<string>): string[] {
  const columns = Array.from(columnsOf(contract), ([name, column]) => [
    name,
    { ...column, pii: column.pii || masked.has(name) },
  ]);
  const [stated, strict] = [
    mayShowUnder(contract, []),
    mayShowUnder({ ...contract, columns: Object.fromEntries(columns) }, []),
  ];
  return rulesOf(contract).flatMap((rule) => (shownOf(rule, stated) === shownOf(rule, strict) ? [] : rule.name));
}

/** By contract version. */
async function findTelling(db: Db, datasetId: number, versions: string[]): Promise<[string, string[]][]> {
  const masks = await db.prisma.columnMask.findMany({ where: { datasetId, masked: true }, select: { column: true } });
  if (masks.length === 0) return [];
  const masked = new Set(masks.map(({ column }) => column));
  return Array.from(await findParsed(db, datasetId, versions), ([version, { contract }]) => [
    version,
    tellingChecks(contract, masked),
  ]);
}

/** For runs that are about to be stored. */
export async function withholdInRuns(db: Db, arrivals: { run: Run; datasetId: number }[]): Promise<void> {
  const contracted = arrivals.filter(
    ({ run }) => run.contract !== undefined && run.checks.some(({ message, comparison }) => message ?? comparison),
  );
  for (const [datasetId, own] of groupBy(contracted, (arrival) => arrival.datasetId)) {
    const telling = new Map(
      await findTelling(
        db,
        datasetId,
        own.map(({ run }) => run.contract ?? ""),
      ),
    );
    for (const arrival of own) {
      const { contract = "", checks } = arrival.run;
      const withheld = checks.map((check) =>
        telling.get(contract)?.includes(check.name) && check.status !== "error"
          ? { ...check, message: WITHHELD, comparison: check.comparison && NO_DETAILS }
          : check,
      );
      arrival.run = { ...arrival.run, checks: withheld };
    }
  }
}

/** For the results that are stored, when masks change. */
export async function withholdInResults(db: Db, datasetId: number): Promise<void> {
  const versions = await db.prisma.contract.findMany({ where: { datasetId }, select: { version: true } });
  for (const [version, names] of await findTelling(
    db,
    datasetId,
    versions.map((each) => each.version),
  )) {
    if (names.length === 0) continue;
    await withholdTotals(db, datasetId, names);
    const checks = await db.query<{ id: number }>(
      sql`SELECT id FROM "Check" WHERE "datasetId" = ${datasetId} AND name IN ${textList(names)}`,
    );
    const [ids, runs] = [
      idList(checks.map(({ id }) => id)),
      sql`FROM "Run" WHERE "datasetId" = ${datasetId} AND contract = ${version}`,
    ];
    await db.execute(sql`
      UPDATE "Result" SET message = ${WITHHELD}, comparison = CASE WHEN comparison IS NOT NULL THEN CAST(${JSON.stringify(NO_DETAILS)} AS text) END
      WHERE "runId" IN (SELECT id ${runs}) AND "checkId" IN ${ids} AND status <> 'error'`);
    await db.execute(
      sql`UPDATE "Check" SET message = ${WITHHELD} WHERE id IN ${ids} AND status <> 'error' AND at IN (SELECT at ${runs})`,
    );
  }
}
