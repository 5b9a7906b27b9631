import { randomUUID } from "node:crypto";
import type { Actor } from "@/lib/model/actor";
import { CHANNEL_LABELS, type ChannelType, recipientOf } from "@/lib/model/alerts/routing";
import { SluiceError } from "@/lib/model/errors";
import { sameTeam } from "@/lib/model/names";
import type { ChannelChange, ChannelInput, SavedChannel } from "@/lib/model/views/channels";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { resumeChannels } from "@/lib/services/alerts/outbox/resume";
import { readRouting } from "@/lib/services/alerts/routing";
import { loadAlertSettings, storeAlertSettings } from "@/lib/services/alerts/settings";
import { audit } from "@/lib/services/audit";
import { retellUnrouted } from "@/lib/services/incidents/retell";
import { destinationOf } from "./destination";
import { type ChannelState, channelSubject, channelView, readChannelStates, requireChannel } from "./list";

async function savedView(tx: Transaction, id: number, signingSecret: string | undefined): Promise<SavedChannel> {
  const states = await readChannelStates(tx, tx.now);
  return { ...channelView(states.find((state) => state.id === id) as ChannelState), signingSecret };
}

export async function createChannel(actor: Actor, { team, type, name, ...given }: ChannelInput): Promise<SavedChannel> {
  authoriseAdmin(actor);
  const { signingSecret, ...destination } = destinationOf(type, given);
  return transact(async (tx) => {
    if (type === "email" && !(await loadAlertSettings(tx)).mailServer) {
      throw new SluiceError("conflict", "Set the mail server before adding an email channel.");
    }
    const routing = await readRouting(tx);
    // So that from the first channel on, every alert has somewhere to go.
    const isFirst = routing.channels.length === 0;
    if (isFirst) await storeAlertSettings(tx, { fallbackTeam: team });
    const data = { uid: randomUUID(), team, type, name: name ?? CHANNEL_LABELS[type], ...destination };
    const channel = await tx.prisma.channel.create({ data });
    await retellUnrouted(tx, routing);
    const detail = [type, given.to?.join(", "), isFirst && "now the fallback team"].filter(Boolean).join("; ");
    await audit(tx, actor, "channel.create", channelSubject(channel), detail);
    return savedView(tx, channel.id, signingSecret);
  });
}

/** Correcting the team's name on the fallback team's only channel must not leave Sluice without a fallback. */
async function keepFallback(tx: Transaction, from: string, to: string): Promise<void> {
  const routing = await readRouting(tx);
  const wasFallback = sameTeam(from, routing.fallbackTeam ?? "");
  if (wasFallback && recipientOf(routing, null) === null) await storeAlertSettings(tx, { fallbackTeam: to });
}

/** What waited on the channel is tried again at once. */
export async function changeChannel(actor: Actor, { id, team, name, ...given }: ChannelChange): Promise<SavedChannel> {
  authoriseAdmin(actor);
  return transact(async (tx) => {
    const before = await requireChannel(tx, id);
    const routing = await readRouting(tx);
    const { settings, secrets, signingSecret } = destinationOf(before.type as ChannelType, given, before);
    const after = await tx.prisma.channel.update({ where: { id }, data: { team, name, settings, secrets } });
    await resumeChannels(tx, [id]);
    await keepFallback(tx, before.team, after.team);
    await retellUnrouted(tx, routing);
    const changes = [
      (!sameTeam(before.team, after.team) || before.name !== after.name) && `was ${channelSubject(before)}`,
      before.settings !== settings && `to ${given.to?.join(", ") ?? URL.parse(given.endpoint ?? "")?.host}`,
      before.secrets !== secrets && "new secret",
    ].filter(Boolean);
    if (changes.length > 0) await audit(tx, actor, "channel.change", channelSubject(after), changes.join("; "));
    return savedView(tx, id, signingSecret);
  });
}
