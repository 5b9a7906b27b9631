import type { Actor } from "@/lib/model/actor";
import type { ChannelType } from "@/lib/model/alerts/routing";
import { compareNaturally } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import { isoTimeOrNull } from "@/lib/model/time";
import type { ChannelView } from "@/lib/model/views/channels";
import type { Page } from "@/lib/model/views/common";
import type { Channel } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { shownOf } from "./destination";

export interface ChannelState extends Channel {
  waiting: number;
  /** When its longest-waiting message was queued. */
  waitingSince: number | null;
  brokenSince: number | null;
  error: string | null;
}

export async function requireChannel({ prisma }: Db, id: number): Promise<Channel> {
  const channel = await prisma.channel.findUnique({ where: { id } });
  if (!channel) throw new SluiceError("not_found", `There is no channel ${id}.`);
  return channel;
}

/** For the audit log. */
export function channelSubject({ team, name }: Channel): string {
  return `${name} of ${team}`;
}

/** A channel is broken for as long as a message that it failed to send still waits. */
export async function readChannelStates(db: Db, now: number): Promise<ChannelState[]> {
  const queues = await db.query<Omit<ChannelState, keyof Channel> & { id: number }>(sql`
    SELECT d."channelId" AS id, count(*) AS waiting, min(a."queuedAt") AS "waitingSince",
      min(d."failedAt") AS "brokenSince",
      (SELECT e.error FROM "Delivery" e WHERE e.state = 'waiting' AND e."channelId" = d."channelId" AND e.error IS NOT NULL
        ORDER BY e."triedAt" DESC LIMIT 1) AS error
    FROM "Delivery" d JOIN "Alert" a ON a.id = d."alertId" WHERE d.state = 'waiting' GROUP BY d."channelId"`);
  const queueOf = new Map(queues.map((queue) => [queue.id, queue]));
  return (await db.prisma.channel.findMany({ orderBy: { id: "asc" } })).map((channel) => {
    const { waiting = 0, waitingSince = null, brokenSince = null, error = null } = queueOf.get(channel.id) ?? {};
    const isBroken = brokenSince !== null && brokenSince <= now;
    return { ...channel, waiting, waitingSince, brokenSince: isBroken ? brokenSince : null, error };
  });
}

export function channelView(state: ChannelState): ChannelView {
  const { id, team, name, waiting, error } = state;
  return {
    ...{ id, team, type: state.type as ChannelType, name, ...shownOf(state), waiting, error },
    brokenSince: isoTimeOrNull(state.brokenSince),
    lastSentAt: isoTimeOrNull(state.lastSentAt),
  };
}

export async function listChannels(actor: Actor): Promise<Page<ChannelView>> {
  authoriseAdmin(actor);
  const channels = (await readChannelStates(db(), Date.now())).map(channelView);
  return { items: channels.sort((a, b) => compareNaturally(a.team.toLowerCase(), b.team.toLowerCase())), next: null };
}
