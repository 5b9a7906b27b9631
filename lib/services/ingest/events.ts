import { foldEvents } from "@/lib/importers/fold";
import { groupBy, known } from "@/lib/model/collections";
import type { QuarantinedRow, Report, Source, SourceEvent } from "@/lib/model/report";
import { insertForIds, insertRows } from "@/lib/platform/store/bulk";
import { idList, textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { fingerprintEvent, isPart } from "./conflicts";
import type { Intake } from "./intake";

export interface FoldedGroup extends Report {
  groupId: number;
  /** Rows that came with new parts. They join the group's run; the rows of earlier parts stay as they are. */
  rows: QuarantinedRow[];
}

export async function findGroups(
  { tx, environment }: Intake,
  source: string,
  keys: string[],
): Promise<Map<string, number>> {
  const found = await tx.query<{ id: number; key: string }>(sql`
    SELECT id, key FROM "SourceGroup" WHERE environment = ${environment} AND source = ${source} AND key IN ${textList(keys)}`);
  return new Map(found.map(({ key, id }) => [key, id]));
}

export async function resolveGroups(intake: Intake, source: string, keys: string[]): Promise<Map<string, number>> {
  const ids = await findGroups(intake, source, keys);
  const missing = keys.filter((key) => !ids.has(key)).map((key) => ({ environment: intake.environment, source, key }));
  const created = await insertForIds(
    intake.tx,
    "SourceGroup",
    { environment: "text", source: "text", key: "text" },
    missing,
  );
  for (const [index, { key }] of missing.entries()) ids.set(key, created[index] as number);
  return ids;
}

/** Row values are kept in the quarantine alone, where masking and retention apply. */
function withoutRows(event: SourceEvent): SourceEvent {
  return isPart(event) ? { ...event, fact: { ...event.fact, quarantine: undefined } } : event;
}

async function foldSource(intake: Intake, source: Source, events: SourceEvent[]): Promise<FoldedGroup[]> {
  const sent = groupBy(events, ({ group }) => group);
  const groupIds = await resolveGroups(intake, source, [...sent.keys()]);
  const storedEvents = await intake.tx.query<{ groupId: number; key: string; fact: string }>(sql`
    SELECT "groupId", key, fact FROM "SourceEvent" WHERE "groupId" IN ${idList(groupIds.values())}`);
  const storedOf = groupBy(storedEvents, ({ groupId }) => groupId);

  const inserts: { groupId: number; key: string; hash: string; fact: string }[] = [];
  const folded: FoldedGroup[] = [];
  for (const [group, groupEvents] of sent) {
    const groupId = known(groupIds, group);
    const stored = storedOf.get(groupId) ?? [];
    const keys = new Set(stored.map(({ key }) => key));
    const fresh = groupEvents.filter(({ key }) => !keys.has(key));
    intake.tally.records.added += fresh.length;
    intake.tally.records.known += groupEvents.length - fresh.length;
    if (fresh.length === 0) continue;
    for (const event of fresh) {
      const row = {
        groupId,
        key: event.key,
        hash: fingerprintEvent(event),
        fact: JSON.stringify(withoutRows(event).fact),
      };
      inserts.push(row);
      stored.push(row);
    }
    const all = stored.map(({ key, fact }) => ({ source, group, key, fact: JSON.parse(fact) }));
    const rows = fresh.filter(isPart).flatMap(({ fact }) => fact.quarantine ?? []);
    folded.push({ ...foldEvents(source, group, all), groupId, rows });
  }
  await insertRows(intake.tx, "SourceEvent", { groupId: "int", key: "text", hash: "text", fact: "text" }, inserts);
  return folded;
}

/** Stores the new events, and folds each group that grew. */
export async function storeEvents(intake: Intake, events: SourceEvent[]): Promise<FoldedGroup[]> {
  const folded: FoldedGroup[][] = [];
  for (const [source, same] of groupBy(events, ({ source }) => source))
    folded.push(await foldSource(intake, source, same));
  return folded.flat();
}
