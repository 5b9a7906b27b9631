// How a pull ended, when it runs next, and who hears of it.
import type { Message } from "@/lib/model/alerts/message";
import { isSluiceError } from "@/lib/model/errors";
import { formatTime } from "@/lib/model/format";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { pullsLink } from "@/lib/model/pulls";
import { MINUTE } from "@/lib/model/time";
import type { Pull } from "@/lib/platform/generated/sqlite/client";
import { log } from "@/lib/platform/log";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { queueAlerts } from "@/lib/services/alerts/outbox/queue";
import { labelOf } from "./read";

const FIRST_RETRY_MS = 2 * MINUTE;
/** A blip tells nobody. */
const FAILURES_BEFORE_ALERT = 3;

/** Changes the pull as it is now, unless it was removed or started again while it ran. */
function settle({ id, epoch }: Pull, decide: (tx: Transaction, pull: Pull) => Promise<Partial<Pull>>): Promise<void> {
  return transact(async (tx) => {
    const pull = await tx.prisma.pull.findFirst({ where: { id, epoch } });
    if (pull) await tx.prisma.pull.update({ where: { id }, data: await decide(tx, pull) });
  });
}

/** A workspace that is down fails all its pulls alike. The first to fail and the last to recover speak for them. */
async function tell(tx: Transaction, pull: Pull, toldOf: string, message: Omit<Message, "path">): Promise<void> {
  const { id, connection, team } = pull;
  if (await tx.prisma.pull.count({ where: { id: { not: id }, connection, team, toldOf, paused: false } })) return;
  const key = `pull-${id}-${message.kind}-${pull.failingSince}`;
  await queueAlerts(tx, [{ id: key, team, message: { ...message, path: pullsLink(connection) } }]);
}

export function noteSuccess(ran: Pull, reachedPresent: boolean): Promise<void> {
  return settle(ran, async (tx, pull) => {
    if (pull.toldOf !== null) {
      const sentences = ["It goes on from where it stopped, so nothing is left out."];
      await tell(tx, pull, pull.toldOf, {
        kind: "restored",
        title: `Sluice pulls from ${pull.connection} again`,
        sentences,
      });
    }
    const mended = { error: null, failingSince: null, failures: 0, toldOf: null };
    if (!reachedPresent) return { ...mended, dueAt: pull.dueAt && tx.now };
    const dueAt = pull.paused ? null : tx.now + pull.everyMinutes * MINUTE;
    return { ...mended, dueAt, workedAt: tx.now, isBehind: false };
  });
}

function explain(thrown: unknown, { id }: Pull): string {
  if (isSluiceError(thrown)) return thrown.message;
  const { name, code } = thrown as NodeJS.ErrnoException;
  log.error({ pull: id, name, code }, "a pull failed, and will be tried again");
  return `Sluice failed while reading or storing the rows (${code ?? name}).`;
}

export function noteFailure(ran: Pull, thrown: unknown): Promise<void> {
  const error = explain(thrown, ran);
  return settle(ran, async (tx, pull) => {
    const [failures, failingSince] = [pull.failures + 1, pull.failingSince ?? tx.now];
    const isNews =
      failures >= FAILURES_BEFORE_ALERT &&
      pull.toldOf === null &&
      !pull.paused &&
      pull.environment === DEFAULT_ENVIRONMENT;
    if (isNews) {
      await tell(tx, pull, error, {
        kind: "cutOff",
        title: `Sluice cannot pull from ${pull.connection}`,
        sentences: [
          `${labelOf(pull)} (${pull.source}) has failed since ${formatTime(failingSince)}. ${error}`,
          "Failures in Databricks do not show in Sluice meanwhile. It keeps trying, and will go on from where it stopped.",
        ],
        firstStep: "Have an admin test the connection, and check its rights on that source.",
      });
    }
    const wait = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), pull.everyMinutes * MINUTE);
    return {
      error,
      failures,
      failingSince,
      toldOf: isNews ? error : pull.toldOf,
      dueAt: pull.paused ? null : tx.now + wait,
    };
  });
}
