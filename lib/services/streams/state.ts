// What is kept of a stream between two windows.
import type { Contract } from "@/lib/model/contract/schema";
import type { Alarm } from "@/lib/model/streams/alarm";
import type { Counts } from "@/lib/model/streams/counts";
import type { Freshness, Pulse, StaleCause } from "@/lib/model/streams/staleness";
import type { Status } from "@/lib/model/vocabulary";
import type { Db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { findParsed } from "@/lib/services/contracts/find";

export interface Watcher {
  id: string;
  name: string;
  version: string;
  since: number;
  seenAt: number;
  /** When it is taken for dead, unless it reports again. */
  until: number;
  problem?: string;
}

/** The run of the present hour, which grows with every window. */
export interface OpenRun {
  /** 0 until it is first stored. */
  id: number;
  since: number;
  /** Its newest window, and the one that its stored results are of. */
  at: number;
  storedAt: number;
  counts: Counts;
  missed: number;
  freshness: Pick<Freshness, "status" | "message">;
}

export interface StreamState {
  pulse: Pulse;
  /** Those that are alive, oldest first. */
  watchers: Watcher[];
  alarms: Alarm[];
  run?: OpenRun;
  missed: number;
  /** What health was last told: the checks that do not pass, and why it is stale. */
  told: { at: number; statuses: { check: string; status: Status }[]; cause?: StaleCause };
}

export interface Stream {
  datasetId: number;
  topicId: string;
  version: string;
  contract: Contract;
  state: StreamState;
}

export function newState(now: number): StreamState {
  const pulse = { beganAt: now, seenAt: now, readableAt: now, hasStopped: false, lag: 0 };
  return { pulse, watchers: [], alarms: [], missed: 0, told: { at: 0, statuses: [] } };
}

export async function findContract(db: Db, datasetId: number, version: string): Promise<Contract | undefined> {
  return (await findParsed(db, datasetId, [version])).get(version)?.contract;
}

export async function findStream(db: Db, datasetId: number): Promise<Stream | undefined> {
  const [row] = await db.query<{ topicId: string; version: string; state: string }>(
    sql`SELECT "topicId", version, state FROM "Stream" WHERE "datasetId" = ${datasetId}`,
  );
  const contract = row && (await findContract(db, datasetId, row.version));
  return row && contract && { ...row, datasetId, contract, state: JSON.parse(row.state) };
}

export async function saveStream(db: Db, { datasetId, topicId, version, state }: Stream, dueAt: number): Promise<void> {
  const row = { topicId, version, dueAt: Number.isFinite(dueAt) ? dueAt : null, state: JSON.stringify(state) };
  await db.prisma.stream.upsert({
    where: { datasetId },
    create: { datasetId, ...row },
    update: row,
    select: { datasetId: true },
  });
}
