import { call } from "@/cli/client/call";
import { connect } from "@/cli/client/connect";
import type { Server } from "@/cli/local-server";
import { printProblem, printProgress } from "@/cli/terminal";
import type { Outbox, Post } from "@/lib/jobs/check/outbox";
import { isSluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { datasetLink, withQuery } from "@/lib/model/links";
import type { Progress } from "./progress";

const ANSWER_MS = 120_000;

/** Prints what the server has to say, and gives the number of reports that it refused. */
export async function sendOutbox(
  server: Server,
  outbox: Outbox,
  environment: string | undefined,
  progress: Progress,
  options?: { refusedToo: boolean },
): Promise<number> {
  const notices = new Set<string>();
  const post: Post = async (door, body) => {
    const { notice } = await call<{ notice?: string | null }>(server, {
      method: "POST",
      path: withQuery(`/api/v1/${door}`, { environment }),
      body,
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    if (notice) notices.add(notice);
  };
  const refusals = await outbox.send(post, (doing) => progress.show(doing, undefined), options).finally(progress.clear);
  for (const problem of [...refusals, ...notices]) printProblem(problem);
  return refusals.length;
}

/** The exit code speaks of the data alone, so a server that is down is only mentioned. */
export async function report(
  outbox: Outbox,
  dataset: string,
  environment: string | undefined,
  progress: Progress,
): Promise<Server | undefined> {
  try {
    const server = await connect();
    const earlier = outbox.refused().length;
    const refusals = await sendOutbox(server, outbox, environment, progress);
    if (earlier > 0)
      printProblem(
        `${counted(earlier, "refused report is", "refused reports are")} still kept. To try again, run: sluice resend "${outbox.folder}"`,
      );
    if (refusals === 0) printProgress(`Reported: ${server.url}${datasetLink(dataset, { environment })}`);
    return server;
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    printProgress(`Not reported. ${error.message}`);
    printProgress(
      `${counted(outbox.waiting().length, "report is", "reports are")} kept in ${outbox.folder}, for the next command on this file to send.`,
    );
    return undefined;
  }
}
