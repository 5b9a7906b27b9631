import { startProgress } from "@/cli/check/progress";
import { call } from "@/cli/client/call";
import { findConnection } from "@/cli/client/connections";
import type { Server } from "@/cli/local-server";
import { printProblem, printProgress } from "@/cli/terminal";
import { collectQuarantine } from "@/lib/jobs/check/collect-quarantine";
import { isSluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import type { Pulling } from "./pull";

const ANSWER_MS = 120_000;

/** Pulls the contract's `quarantineFrom` table, if it has one. Gives false when that failed. */
export async function collectAfterCheck(
  server: Server,
  { contract, environment, limits }: Omit<Pulling, "path">,
): Promise<boolean> {
  if (!contract.quarantineFrom) return true;
  const progress = startProgress();
  try {
    const collected = await collectQuarantine({
      contract,
      findConnection,
      timeoutMs: limits.seconds * 1000,
      onProgress: (doing) => progress.show(doing, undefined),
      post: (door, body) =>
        call(server, {
          method: "POST",
          path: withQuery(`/api/v1/${door}`, { environment }),
          body,
          signal: AbortSignal.timeout(ANSWER_MS),
        }),
    }).finally(progress.clear);
    if (!collected) return true;
    printProgress(`Pulled ${counted(collected.added, "new row")} from ${collected.table}.`);
    for (const { count, reason } of collected.skipped) printProgress(`Left out ${counted(count, "row")}: ${reason}.`);
    for (const note of collected.notes) printProgress(note);
    return true;
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    printProblem(error.message);
    return false;
  }
}
