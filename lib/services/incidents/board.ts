import { entryOf, known } from "@/lib/model/collections";
import type { Board, Incident, Trouble } from "@/lib/model/incidents/board";
import type { EventKind } from "@/lib/model/incidents/vocabulary";
import { insertForIds, insertRows, readRows, updateRows } from "@/lib/platform/store/bulk";
import type { Db } from "@/lib/platform/store/current";
import { type Columns, idList, textList } from "@/lib/platform/store/dialect";
import { type Statement, sql } from "@/lib/platform/store/statement";
import type { Transaction } from "@/lib/platform/store/transaction";

const INCIDENT_COLUMNS = {
  environment: "text",
  sample: "bool",
  datasetId: "int",
  headline: "text",
  because: "text",
  datasets: "int",
  failing: "int",
  historic: "bool",
  openedAt: "float",
  resolvedAt: "float",
  acknowledgedAt: "float",
  acknowledgedBy: "text",
  assigneeId: "int",
  stirredAt: "float",
  dueAt: "float",
  regroupAt: "float",
  held: "text",
} as const;

const TROUBLE_COLUMNS = {
  incidentId: "int",
  datasetId: "int",
  since: "float",
  recoveredAt: "float",
  changedAt: "float",
  relapses: "int",
  bond: "text",
  symptoms: "text",
  told: "text",
} as const;

const ENTRY_COLUMNS = { incidentId: "int", at: "float", kind: "text", actor: "text", text: "text" } as const;
/** The rest of a merged incident's timeline would say again what its survivor's says. */
const KEPT_IN_MERGE: EventKind[] = ["alert", "acknowledged", "assigned", "comment"];

type IncidentRow = Omit<Incident, "held"> & { held: string };
type TroubleRow = Omit<Trouble, "symptoms" | "told"> & { incidentId: number; symptoms: string; told: string };

export interface StoredBoard extends Board {
  /** A shallow copy of each as it was read, so that only those that changed are written. Rules replace a list whole. */
  stored: Map<object, object>;
}

export function emptyBoard(): StoredBoard {
  return { incidents: [], troubles: [], entries: [], stored: new Map() };
}

function namesIn<Row>(columns: Columns<Row>): (keyof Row & string)[] {
  return Object.keys(columns) as (keyof Row & string)[];
}

function incidentRow(incident: Incident): IncidentRow {
  return { ...incident, held: JSON.stringify(incident.held) };
}

function troubleRow(trouble: Trouble): TroubleRow {
  const [symptoms, told] = [JSON.stringify(trouble.symptoms), JSON.stringify(trouble.told)];
  return { ...trouble, incidentId: trouble.incident?.id ?? 0, symptoms, told };
}

function fingerprint<Row>(columns: Columns<Row>, row: Row): string {
  return namesIn(columns)
    .map((name) => row[name])
    .join("\n");
}

function isUntouched<Item extends object>(item: Item, before: Item): boolean {
  for (const name in item) if (item[name] !== before[name]) return false;
  return true;
}

/** `which` is a condition on the Incident table. */
export async function loadBoard(db: Db, which: Statement): Promise<StoredBoard> {
  const board = emptyBoard();
  const from = sql`FROM "Incident" WHERE "mergedInto" IS NULL AND ${which}`;
  const incidents = await readRows<IncidentRow>(db, ["id", ...namesIn<IncidentRow>(INCIDENT_COLUMNS)], from);
  for (const row of incidents.sort((a, b) => a.id - b.id)) {
    const flags = { sample: Boolean(row.sample), historic: Boolean(row.historic) };
    const incident = { ...row, ...flags, held: JSON.parse(row.held) };
    board.incidents.push(incident);
    board.stored.set(incident, { ...incident });
  }
  const byId = new Map(board.incidents.map((incident) => [incident.id, incident]));
  const troubles = await readRows<TroubleRow>(
    db,
    ["id", "name", "owner", ...namesIn<TroubleRow>(TROUBLE_COLUMNS)],
    sql`FROM (SELECT t.*, d.name, d.owner FROM "Trouble" t CROSS JOIN "Dataset" d
      WHERE t."incidentId" IN ${idList(byId.keys())} AND d.id = t."datasetId") AS named`,
  );
  for (const row of troubles.sort((a, b) => a.id - b.id)) {
    const incident = known(byId, row.incidentId);
    const { environment, sample } = incident;
    const { id, datasetId, name, owner, since, recoveredAt, changedAt, relapses, bond } = row;
    // Written out, since spreading thousands of rows takes several times as long.
    const trouble: Trouble = {
      id,
      datasetId,
      name,
      owner,
      environment,
      sample,
      incident,
      since,
      recoveredAt,
      changedAt,
      relapses,
      bond,
      symptoms: JSON.parse(row.symptoms),
      told: JSON.parse(row.told),
    };
    board.troubles.push(trouble);
    board.stored.set(trouble, { ...trouble });
  }
  return board;
}

async function saveRows<Item extends { id: number }, Row extends { id: number }>(
  tx: Transaction,
  { stored }: StoredBoard,
  [table, columns, toRow]: [string, Columns<Row>, (item: Item) => Row],
  items: Item[],
): Promise<void> {
  const fresh = items.filter(({ id }) => id === 0);
  const changed = items.flatMap((item) => {
    const before = stored.get(item) as Item | undefined;
    if (!before || isUntouched(item, before)) return [];
    const row = toRow(item);
    return fingerprint(columns, row) === fingerprint(columns, toRow(before)) ? [] : [row];
  });
  await updateRows(tx, table, columns, changed);
  const ids = await insertForIds(tx, table, columns, fresh.map(toRow));
  for (const [index, item] of fresh.entries()) item.id = ids[index] as number;
}

async function saveMerges(tx: Transaction, incidents: Incident[]): Promise<void> {
  const survivors = new Map<Incident, number[]>();
  for (const incident of incidents) {
    let { survivor } = incident;
    while (survivor?.survivor) survivor = survivor.survivor;
    if (survivor) entryOf(survivors, survivor, (): number[] => []).push(incident.id);
  }
  for (const [{ id }, merged] of survivors) {
    const ids = idList(merged);
    await tx.execute(sql`UPDATE "Incident" SET "mergedInto" = ${id} WHERE id IN ${ids}`);
    await tx.execute(sql`UPDATE "Incident" SET "mergedInto" = ${id} WHERE "mergedInto" IN ${ids}`);
    await tx.execute(sql`
      UPDATE "IncidentEvent" SET "incidentId" = ${id} WHERE "incidentId" IN ${ids} AND kind IN ${textList(KEPT_IN_MERGE)}`);
  }
}

export async function saveBoard(tx: Transaction, board: StoredBoard): Promise<void> {
  await saveRows<Incident, IncidentRow>(tx, board, ["Incident", INCIDENT_COLUMNS, incidentRow], board.incidents);
  await saveRows<Trouble, TroubleRow>(tx, board, ["Trouble", TROUBLE_COLUMNS, troubleRow], board.troubles);
  const entries = board.entries.splice(0).map((entry) => ({ ...entry, incidentId: entry.incident.id }));
  await insertRows(tx, "IncidentEvent", ENTRY_COLUMNS, entries);
  await saveMerges(tx, board.incidents);
}
