import { foldEvents } from "@/lib/importers/fold";
import { addEvents, isSummed } from "@/lib/importers/sums";
import { groupBy, known } from "@/lib/model/collections";
import type { QuarantinedRow, Report, Source, SourceEvent } from "@/lib/model/report";
import { insertForIds, insertRows, onConflict, readRows, readTuples } from "@/lib/platform/store/bulk";
import { idList, selectRows, textList } from "@/lib/platform/store/dialect";
import { literal, sql } from "@/lib/platform/store/statement";
import { fingerprintRun, isPart } from "./conflicts";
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
  const { tx, environment } = intake;
  const missing = keys.filter((key) => !ids.has(key)).map((key) => ({ environment, source, key, heardAt: tx.now }));
  const created = await insertForIds(
    tx,
    "SourceGroup",
    { environment: "text", source: "text", key: "text", heardAt: "float" },
    missing,
  );
  for (const [index, { key }] of missing.entries()) ids.set(key, created[index] as number);
  return ids;
}

/** Row values are kept in the quarantine alone, where masking and retention apply. */
function withoutRows(event: SourceEvent): SourceEvent {
  return isPart(event) ? { ...event, fact: { ...event.fact, quarantine: undefined } } : event;
}

interface StoredEvent {
  groupId: number;
  key: string;
  hash?: string;
  fact: string;
}

type Placed = { groupId: number; event: SourceEvent };

const EVENT_KEY = { groupId: "int", key: "text" } as const;

/** The events that their groups do not have yet. A summed event leaves no row of its own, so its id is noted. */
async function takeFresh({ tx }: Intake, source: Source, sent: Placed[]): Promise<Placed[]> {
  const table = isSummed(source) ? "SeenEvent" : "SourceEvent";
  const keys = sent.map(({ groupId, event }, position) => ({ groupId, key: event.key, position }));
  const found = await readTuples<[number]>(
    tx,
    ["position"],
    sql`FROM (${selectRows({ ...EVENT_KEY, position: "int" }, keys)}) AS s CROSS JOIN ${literal(`"${table}"`)} e
      WHERE e."groupId" = s."groupId" AND e.key = s.key`,
  );
  const seen = new Set(found.flat());
  const isFresh = (_: unknown, position: number): boolean => !seen.has(position);
  if (isSummed(source)) await insertRows(tx, table, EVENT_KEY, keys.filter(isFresh));
  return sent.filter(isFresh);
}

async function foldSource(intake: Intake, source: Source, events: SourceEvent[]): Promise<FoldedGroup[]> {
  const { tx, tally } = intake;
  const groupIds = await resolveGroups(intake, source, [...new Set(events.map(({ group }) => group))]);
  const sent = events.map((event) => ({ groupId: known(groupIds, event.group), event }));
  const fresh = await takeFresh(intake, source, sent);
  const countRecords = (placed: Placed[]): number => placed.filter(({ event }) => !event.isCopy).length;
  tally.records.added += countRecords(fresh);
  tally.records.known += countRecords(sent) - countRecords(fresh);

  const grown = groupBy(fresh, ({ groupId }) => groupId);
  const stored = await readRows<StoredEvent>(
    tx,
    ["groupId", "key", "fact"],
    sql`FROM "SourceEvent" WHERE "groupId" IN ${idList(grown.keys())}`,
  );
  const storedOf = groupBy(stored, ({ groupId }) => groupId);
  const writes: StoredEvent[] = [];
  const folded = Array.from(grown, ([groupId, placed]): FoldedGroup => {
    const own = placed.map(({ event }) => event);
    const parts = own.filter(isPart);
    const hashes = new Map(parts.map(({ key, fact }) => [key, fingerprintRun(fact)]));
    const facts = new Map<string, unknown>(storedOf.get(groupId)?.map(({ key, fact }) => [key, JSON.parse(fact)]));
    for (const key of addEvents(facts, own.map(withoutRows))) {
      const fact = JSON.stringify(facts.get(key));
      writes.push({ groupId, key, hash: hashes.get(key), fact });
      // As a later fold will read it, or a run's hash would depend on which of its events came last.
      facts.set(key, JSON.parse(fact));
    }
    const rows = parts.flatMap(({ fact }) => fact.quarantine ?? []);
    const { group } = own[0] as SourceEvent;
    const all = Array.from(facts, ([key, fact]) => ({ source, group, key, fact }));
    return { ...foldEvents(source, group, all), groupId, rows };
  });
  const newSum = onConflict("SourceEvent", Object.keys(EVENT_KEY), ["fact"]);
  await insertRows(tx, "SourceEvent", { ...EVENT_KEY, hash: "text", fact: "text" }, writes, newSum);
  return folded;
}

/** Stores the new events, and folds each group that grew. */
export async function storeEvents(intake: Intake, events: SourceEvent[]): Promise<FoldedGroup[]> {
  const folded: FoldedGroup[][] = [];
  for (const [source, same] of groupBy(events, ({ source }) => source))
    folded.push(await foldSource(intake, source, same));
  return folded.flat();
}
