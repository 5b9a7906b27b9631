// What a transaction of an import or a pull does for quarantine tables.
import { compareText, known } from "@/lib/model/collections";
import { counted } from "@/lib/model/format";
import { joinPeriods, periodsIn } from "@/lib/model/quarantine/periods-read";
import { TABLE_CHECK, type TableRow, type TableRows } from "@/lib/model/quarantine/table-rows";
import type { QuarantineTable } from "@/lib/platform/generated/sqlite/client";
import { IGNORE_KNOWN, readTuples } from "@/lib/platform/store/bulk";
import { idList, textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { loadChecks, markChanged } from "@/lib/services/health/changes";
import type { Intake } from "@/lib/services/ingest/intake";
import { resolveNames } from "@/lib/services/ingest/names";
import { ROWS_IN_BLOCK } from "@/lib/services/quarantine/ledger";
import { joinRows } from "./join";
import { IS_OWN } from "./windows";

/** Remembers the rows' keys, and gives the rows that are new or were quarantined again, oldest first. */
async function newRowsAmong({ tx }: Intake, datasetId: number, rows: TableRow[]): Promise<TableRow[]> {
  if (rows.length === 0) return [];
  const unused = new Set(rows.flatMap(({ keys }) => keys));
  const added = await tx.execute(sql`
    INSERT INTO "QuarantineKey" ("datasetId", revision, key)
    SELECT CAST(${datasetId} AS integer), CAST(${tx.revision} AS double precision), sent.* FROM ${textList(unused)} AS sent WHERE true
    ${IGNORE_KNOWN}`);
  if (added === 0) return [];
  if (added < unused.size) {
    const older = sql`FROM "QuarantineKey" WHERE "datasetId" = ${datasetId} AND key IN ${textList(unused)} AND revision < ${tx.revision}`;
    for (const [key] of await readTuples<[string]>(tx, ["key"], older)) unused.delete(key);
  }
  return rows
    .flatMap((row) => {
      const [byValues, byId = true, byIdAtAnyTime = true] = row.keys.map((key) => unused.delete(key));
      if (!byValues || !byId) return [];
      return byIdAtAnyTime ? row : { ...row, values: {}, isRepeat: true };
    })
    .sort((a, b) => compareText(a.run ?? "", b.run ?? "") || a.at - b.at);
}

/** The table has been read again, so an error about reading it no longer stands. */
async function clearFailure(intake: Intake, datasetId: number): Promise<void> {
  await loadChecks(intake, [datasetId]);
  const check = known(intake.checks, datasetId).get(TABLE_CHECK);
  if (check?.status !== "error" || (check.retiredAt ?? 0) >= (check.at ?? 0)) return;
  check.retiredAt = Math.max(intake.tx.now, check.at ?? 0);
  await intake.tx.prisma.check.update({ where: { id: check.id }, data: { retiredAt: check.retiredAt } });
  markChanged(intake, datasetId);
}

async function noteWaiting({ tx, tally }: Intake, datasetId: number, dataset: string): Promise<void> {
  const [waiting] = await tx.query<{ rows: number | null }>(sql`
    SELECT sum(${ROWS_IN_BLOCK}) AS "rows" FROM "QuarantineBlock" b CROSS JOIN "Run" r
    WHERE b."datasetId" = ${datasetId} AND r.id = b."runId" AND ${IS_OWN} AND r.written IS NULL`);
  if (waiting?.rows)
    tally.notes.add(
      `${counted(waiting.rows, "row is", "rows are")} in the quarantine of ${dataset} but in no drop rate, until a load that says how many rows it wrote is reported for that time.`,
    );
}

async function takePiece(intake: Intake, { dataset, rows: sent, read, memory }: TableRows): Promise<void> {
  const { tx, tally, actor } = intake;
  await resolveNames(intake, new Set([dataset]), []);
  const datasetId = known(intake.ids, dataset);
  const rows = await newRowsAmong(intake, datasetId, sent);
  const queued = rows.filter(({ isRepeat }) => !isRepeat).length;
  tally.records.added += queued;
  tally.records.known += sent.length - queued;
  if (queued < rows.length)
    tally.notes.add("Known rows that were quarantined again count in their new load, and are not queued twice.");
  let from = rows.reduce((oldest, { at }) => Math.min(oldest, at), Infinity);
  let table = await tx.prisma.quarantineTable.upsert({
    where: { datasetId },
    create: { datasetId },
    update: { memory },
  });
  if (read) {
    const periods = periodsIn(table.periods);
    const overlapped = periods.find((each) => each.from <= read.from && read.from <= each.until);
    from = Math.min(from, overlapped?.until ?? read.from, read.takenAt ?? Infinity);
    const data = { periods: JSON.stringify(joinPeriods([...periods, read])), memory };
    table = await tx.prisma.quarantineTable.update({ where: { datasetId }, data });
  }
  if (from < Infinity) await joinRows(intake, table, from, { sender: actor, rows });
  if (memory !== undefined) await clearFailure(intake, datasetId);
  if (read) await noteWaiting(intake, datasetId, dataset);
}

/** Call it last in the transaction: it joins the runs that were stored to the rows that were waiting for them. */
export async function takeTableRows(intake: Intake, pieces: TableRows[] = []): Promise<void> {
  const { tx, marks } = intake;
  const tables =
    marks.size === 0
      ? []
      : await tx.query<QuarantineTable>(
          sql`SELECT * FROM "QuarantineTable" WHERE "datasetId" IN ${idList(marks.keys())}`,
        );
  for (const table of tables) {
    const { from, added } = known(marks, table.datasetId);
    if (from === Infinity) continue;
    // Storing a run again has put its own counts back.
    const stored = (added as { id?: number }[]).flatMap(({ id }) => id ?? []);
    await tx.execute(sql`DELETE FROM "JoinedLoad" WHERE "runId" IN ${idList(stored)}`);
    await joinRows(intake, table, from);
  }
  for (const piece of pieces) await takePiece(intake, piece);
}
