import { call } from "@/cli/client/call";
import { connect } from "@/cli/client/connect";
import { printProblem, printProgress } from "@/cli/terminal";
import type { Outbox, Post } from "@/lib/jobs/check/outbox";
import { isSluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { datasetLink, withQuery } from "@/lib/model/links";
import type { Progress } from "./progress";

const ANSWER_MS = 120_000;

/** The exit code speaks of the data alone, so a server that is down is only mentioned. */
export async function report(
  outbox: Outbox,
  dataset: string,
  environment: string | undefined,
  progress: Progress,
): Promise<void> {
  try {
    const server = await connect();
    const post: Post = (door, body) =>
      call(server, {
        method: "POST",
        path: withQuery(`/api/v1/${door}`, { environment }),
        body,
        signal: AbortSignal.timeout(ANSWER_MS),
      });
    const refusals = await outbox.send(post, (doing) => progress.show(doing, undefined)).finally(progress.clear);
    for (const refusal of refusals) printProblem(refusal);
    if (refusals.length === 0) printProgress(`Reported: ${server.url}${datasetLink(dataset, { environment })}`);
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    printProgress(`Not reported. ${error.message}`);
    printProgress(
      `${counted(outbox.waiting().length, "run is", "runs are")} kept in ${outbox.folder}, for the next check of this contract to send.`,
    );
  }
}
