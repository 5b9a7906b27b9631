import { isSluiceError, type SluiceError } from "@/lib/model/errors";
import { logFailure } from "@/lib/platform/log";
import { outageOf, storeOutageOf } from "@/lib/platform/outage";
import { db } from "@/lib/platform/store/current";
import { inheritWork } from "@/lib/services/quarantine/blocks/inherit";
import { Lease } from "./lease";
import { perform } from "./perform";

const FAILED = "a quarantine action failed";
const INTERNAL = { code: "unavailable", message: "Sluice failed on this action. The server's log says where." };

async function runOne(lease: Lease): Promise<void> {
  const { datasetId, batchId } = lease.action;
  try {
    await inheritWork({ datasetId });
    await perform(lease);
    await lease.transact(async ({ now }) => ({ state: "done", progress: 1, endedAt: now }));
  } catch (error) {
    // It was acknowledged, and nothing is wrong with it. It is taken up again when the lease ends.
    if (storeOutageOf(error)) throw error;
    if (!isSluiceError(error)) logFailure(error, FAILED);
    const { code: errorCode, message } = isSluiceError(error) ? error : (outageOf(error) ?? INTERNAL);
    await lease.transact(async (tx) => {
      const batch = batchId && (await tx.prisma.quarantineBatch.findUnique({ where: { id: batchId } }));
      // Its rows would be neither here nor there, so it is taken up again when the lease ends.
      if (batch && batch.stage !== "waiting" && batch.stage !== "closed") return { doing: `${message} Trying again` };
      return { state: "failed", errorCode, error: message, endedAt: tx.now };
    });
  } finally {
    lease.release();
  }
}

/**
 * Runs a dataset's actions until none is left, or someone else is running one. It never throws, and gives the
 * outage of the store that stopped it, if one did.
 */
export async function runActions(datasetId: number): Promise<SluiceError | undefined> {
  try {
    for (let lease = await Lease.take(datasetId); lease; lease = await Lease.take(datasetId)) await runOne(lease);
    return undefined;
  } catch (error) {
    if (!isSluiceError(error)) logFailure(error, FAILED);
    return storeOutageOf(error);
  }
}

/** Takes up the actions that a server left when it stopped. It does not wait for them. */
export async function resumeActions(): Promise<void> {
  const left = await db().prisma.quarantineAction.findMany({
    where: { endedAt: null, leaseUntil: { lte: Date.now() } },
    distinct: ["datasetId"],
    select: { datasetId: true },
  });
  for (const { datasetId } of left) void runActions(datasetId);
}
