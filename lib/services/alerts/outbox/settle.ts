import { type Failure, planRetry } from "@/lib/model/alerts/retry";
import { log } from "@/lib/platform/log";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import type { Claim } from "./claim";
import { resumeChannels } from "./resume";

async function noteSent(tx: Transaction, { channel, delivery }: Claim): Promise<void> {
  const { prisma, now } = tx;
  await prisma.delivery.update({ where: { id: delivery.id }, data: { state: "sent", sentAt: now, error: null } });
  await prisma.channel.updateMany({
    where: { id: channel.id },
    data: { lastSentAt: now, failures: 0, sentTotal: { increment: 1 } },
  });
  // What failed before works now, so the others need not sit out their backoff.
  if (delivery.error !== null && channel.failures > 0) await resumeChannels(tx, [channel.id]);
}

async function noteFailure(
  { prisma, now }: Transaction,
  { channel, delivery }: Claim,
  failure: Failure,
): Promise<void> {
  const failures = { ofMessage: delivery.attempts, ofChannel: channel.failures + 1 };
  const { dueAt, pausedUntil, failedAt } = planRetry(failure, failures, now, Math.random());
  const held = await prisma.channel.updateMany({
    where: { id: channel.id, lease: channel.lease },
    data: { pausedUntil, failures: failure.reached ? 0 : failures.ofChannel, failedTotal: { increment: 1 } },
  });
  if (held.count === 0) return;
  await prisma.delivery.update({
    where: { id: delivery.id },
    data: {
      dueAt,
      error: failure.reason,
      failedAt: Math.min(failedAt, delivery.failedAt ?? failedAt),
      reached: failure.reached && JSON.stringify(failure.reached),
    },
  });
}

/** Records how a send went, and frees its channel. */
export async function settle(claim: Claim, failure: Failure | undefined): Promise<void> {
  const { id, lease } = claim.channel;
  if (failure) log.warn({ channel: id, reason: failure.reason }, "an alert was not sent, and will be tried again");
  await transact(async (tx) => {
    await (failure ? noteFailure(tx, claim, failure) : noteSent(tx, claim));
    await tx.prisma.channel.updateMany({ where: { id, lease }, data: { lease: null, leaseUntil: 0 } });
  });
}
