import { randomUUID } from "node:crypto";
import type { Actor } from "@/lib/model/actor";
import type { Letter } from "@/lib/model/alerts/letter";
import type { ById } from "@/lib/model/views/access";
import type { TestOutcome } from "@/lib/model/views/channels";
import { publicOrigin } from "@/lib/platform/origin";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { resumeChannels } from "@/lib/services/alerts/outbox/resume";
import { sendLetter } from "@/lib/services/alerts/send/send";
import { audit } from "@/lib/services/audit";
import { channelSubject, requireChannel } from "./list";

/** Goes round the outbox, since the admin waits for the answer. If it works, what waited is tried again at once. */
export async function sendTest(actor: Actor, { id }: ById): Promise<TestOutcome> {
  authoriseAdmin(actor);
  const channel = await requireChannel(db(), id);
  const uid = randomUUID();
  const letter: Letter = {
    id: uid,
    thread: `sluice-test-${uid}`,
    message: {
      kind: "test",
      title: `Test of the alerts for ${channel.team}`,
      sentences: ["This channel works. Nothing is wrong with your data, and there is nothing to do."],
      path: "/",
    },
    team: channel.team,
    routedTo: channel.team,
    queuedAt: Date.now(),
    origin: publicOrigin(),
  };
  const failure = await sendLetter(channel, letter, []);
  await transact(async (tx) => {
    await audit(tx, actor, "channel.test", channelSubject(channel), failure?.reason ?? "sent");
    if (failure) return;
    await tx.prisma.channel.updateMany({ where: { id }, data: { lastSentAt: tx.now } });
    await resumeChannels(tx, [id]);
  });
  return { sent: !failure, error: failure?.reason ?? null };
}
