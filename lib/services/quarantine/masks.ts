import { entryOf } from "@/lib/model/collections";
import type { Contract } from "@/lib/model/contract/schema";
import {
  type Circumstances,
  type ColumnMask,
  clearedColumns,
  isClearable,
  MOST_MASKS,
  masksUnder,
  mergedMasks,
} from "@/lib/model/mask-rules";
import type { QuarantinedRow } from "@/lib/model/report";
import { IGNORE_KNOWN, insertRows, onConflict } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { forgetMaskedExamples } from "@/lib/services/diffs/masks";
import { forgetMaskedValues } from "@/lib/services/profiles/forget";
import { withholdInResults } from "./withhold";

const COLUMNS = { datasetId: "int", column: "text", masked: "bool", byHand: "bool" } as const;

/** A profile's values are for the same people as quarantined rows. */
export async function holdsRows(db: Db, datasetId: number): Promise<boolean> {
  const any = { where: { datasetId }, select: { id: true } };
  return Boolean((await db.prisma.quarantineBlock.findFirst(any)) ?? (await db.prisma.profile.findFirst(any)));
}

export function readMasks(db: Db, datasetId: number): Promise<ColumnMask[]> {
  return db.prisma.columnMask.findMany({ where: { datasetId }, omit: { datasetId: true } });
}

export async function writeMasks(db: Db, datasetId: number, masks: ColumnMask[]): Promise<void> {
  const rows = masks.map((mask) => ({ ...mask, datasetId }));
  await insertRows(
    db,
    "ColumnMask",
    COLUMNS,
    rows,
    onConflict("ColumnMask", ["datasetId", "column"], ["masked", "byHand"]),
  );
  await forgetMaskedValues(db, datasetId);
  await forgetMaskedExamples(db, datasetId);
  await withholdInResults(db, datasetId);
}

/** A column that arrives in rows before anything has cleared it has a mask in place from then on. */
export async function placeMasks(db: Db, held: { datasetId: number; rows: QuarantinedRow[] }[]): Promise<void> {
  const columnsOf = new Map<number, Set<string>>();
  for (const { datasetId, rows } of held) {
    const columns = entryOf(columnsOf, datasetId, () => new Set<string>());
    for (const { values } of rows) for (const column in values) columns.add(column);
  }
  if (columnsOf.size === 0) return;
  const placed = await db.query<{ datasetId: number; total: number }>(sql`
    SELECT "datasetId", count(*) AS total FROM "ColumnMask" WHERE "datasetId" IN ${idList(columnsOf.keys())} GROUP BY "datasetId"`);
  const totals = new Map(placed.map(({ datasetId, total }) => [datasetId, total]));
  const masks: (ColumnMask & { datasetId: number })[] = [];
  for (const [datasetId, columns] of columnsOf) {
    const room = MOST_MASKS - (totals.get(datasetId) ?? 0);
    if (room <= 0) continue;
    if (columns.size > room) for (const { column } of await readMasks(db, datasetId)) columns.delete(column);
    for (const column of [...columns].filter(isClearable).slice(0, room))
      masks.push({ datasetId, column, masked: true, byHand: false });
  }
  await insertRows(db, "ColumnMask", COLUMNS, masks, IGNORE_KNOWN);
}

/** Gives the columns that this cleared, and those that it masked again. */
export async function maskByContract(
  db: Db,
  datasetId: number,
  contract: Contract,
  how: Omit<Circumstances, "holdsRows">,
): Promise<Record<"clear" | "mask", string[]>> {
  const masks = await readMasks(db, datasetId);
  const next = masksUnder(masks, contract, { ...how, holdsRows: await holdsRows(db, datasetId) });
  await db.prisma.columnMask.deleteMany({ where: { datasetId, masked: false } });
  await writeMasks(db, datasetId, next);
  const [before, after] = [clearedColumns(masks), clearedColumns(next)];
  return {
    clear: [...after].filter((name) => !before.has(name)),
    mask: [...before].filter((name) => !after.has(name)),
  };
}

/** Call it before the rows move. */
export async function mergeMasks(db: Db, from: number, into: number): Promise<void> {
  const [own, brought] = [await readMasks(db, into), await readMasks(db, from)];
  await writeMasks(db, into, mergedMasks(own, brought, await holdsRows(db, from)));
}
