// A pull into a table keeps its plan on the server. Where the engine has no locks, the server also keeps two pulls of
// one batch from writing at once.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { call } from "@/cli/client/call";
import type { Server } from "@/cli/local-server";
import { printProgress } from "@/cli/terminal";
import { deliverToTable, type TableRelease } from "@/lib/engine/release/table/deliver";
import { engineOf } from "@/lib/model/connection";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import type { Planned, Receipt } from "@/lib/model/views/quarantine-actions";

const RENEW_MS = 2000;
/** With RENEW_MS, less than the server waits for a writer. */
const ANSWER_MS = 6000;

/** Undefined when another pull has delivered it meanwhile. `url` is the batch's. */
export async function deliverIntoTable(
  server: Server,
  url: string,
  release: TableRelease & { batch: string },
): Promise<Receipt | undefined> {
  const hasLocks = engineOf((await release.findConnection(release.table.connection)).url) === "postgresql";
  const writer = hasLocks ? undefined : randomUUID();
  const ask = (plan?: Receipt, signal?: AbortSignal): Promise<Planned> =>
    call(server, { method: "POST", path: `${url}/plan`, body: { writer, plan }, signal });
  async function renew(plan?: Receipt, signal?: AbortSignal): Promise<Receipt | null> {
    const answer = await ask(plan, signal);
    if (!answer.isYours) throw new SluiceError("unavailable", `Another pull has taken over batch ${release.batch}.`);
    return answer.plan;
  }
  const lost = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  try {
    for (let waits = 0; writer && !(await ask()).isYours; waits++) {
      if (waits === 0) printProgress(`Waiting for another pull of batch ${release.batch}.`);
      await sleep(RENEW_MS / 2);
    }
    if (writer)
      timer = setInterval(
        () => renew(undefined, AbortSignal.timeout(ANSWER_MS)).catch((error) => lost.abort(error)),
        RENEW_MS,
      );
    return await deliverToTable({ ...release, signal: lost.signal, findPlan: renew, keepPlan: renew });
  } catch (error) {
    if (isSluiceError(error) && error.code === "conflict") return undefined;
    throw error;
  } finally {
    clearInterval(timer);
  }
}
