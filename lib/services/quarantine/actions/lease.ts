// An action is run by whoever holds its lease. Each transaction proves that it still does.
import { randomUUID } from "node:crypto";
import { SluiceError } from "@/lib/model/errors";
import type { Prisma, QuarantineAction } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { type Transaction, transact } from "@/lib/platform/store/transaction";

const LEASE_MS = 10_000;

export class Lease {
  private readonly lost = new AbortController();
  private readonly heartbeat = setInterval(
    () => this.transact(async () => undefined).catch(() => undefined),
    LEASE_MS / 3,
  ).unref();

  /** Kept as it is in the store. */
  private constructor(public action: QuarantineAction) {}

  /** The dataset's oldest action that has not ended, unless someone is running it. */
  static async take(datasetId: number): Promise<Lease | undefined> {
    const next = await db().prisma.quarantineAction.findFirst({
      where: { datasetId, endedAt: null },
      orderBy: { id: "asc" },
    });
    if (!next || next.leaseUntil > Date.now()) return undefined;
    const [taken] = await transact((tx) =>
      tx.prisma.quarantineAction.updateManyAndReturn({
        where: { id: next.id, endedAt: null, leaseUntil: { lte: tx.now } },
        data: { state: "running", holder: randomUUID(), leaseUntil: tx.now + LEASE_MS },
      }),
    );
    return taken && new Lease(taken);
  }

  get signal(): AbortSignal {
    return this.lost.signal;
  }

  /** `work` gives the changes to the action, which are stored with its own. */
  async transact(work: (tx: Transaction) => Promise<Prisma.QuarantineActionUpdateInput | undefined>): Promise<void> {
    const { id, holder } = this.action;
    this.action = await transact(async (tx) => {
      if ((await tx.prisma.quarantineAction.count({ where: { id, holder, endedAt: null } })) === 0) {
        this.lost.abort();
        throw new SluiceError("conflict", "Another server has taken this action over.");
      }
      return tx.prisma.quarantineAction.update({
        where: { id },
        data: { leaseUntil: tx.now + LEASE_MS, ...(await work(tx)) },
      });
    });
  }

  release(): void {
    clearInterval(this.heartbeat);
  }
}
