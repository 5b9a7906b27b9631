import { type Call, call } from "@/cli/client/call";
import { connect } from "@/cli/client/connect";
import { printProgress } from "@/cli/terminal";
import type { AskMark } from "@/lib/jobs/check/marks";
import { type Contract, modeOf } from "@/lib/model/contract/schema";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { withQuery } from "@/lib/model/links";
import type { FoundMark, SentMark } from "@/lib/model/marks";

const ANSWER_MS = 30_000;

async function callServer<Answer>(request: Call): Promise<Answer> {
  return call<Answer>(await connect(), { ...request, signal: AbortSignal.timeout(ANSWER_MS) });
}

export function askServerForMark(contract: Contract, environment: string | undefined): AskMark {
  const { dataset } = contract;
  let isAway = false;
  return async (key) => {
    try {
      const path = withQuery("/api/v1/marks", { dataset, key, environment });
      return isAway ? null : (await callServer<FoundMark>({ method: "GET", path })).mark;
    } catch (error) {
      if (!isSluiceError(error)) throw error;
      // Another machine may have gone further, and a load would then publish its rows again.
      if (process.env.SLUICE_URL && modeOf(contract) === "load")
        throw new SluiceError(error.code, `The server could not say which rows were loaded before. ${error.message}`);
      printProgress(`Going by this machine's own memory of which rows were checked. ${error.message}`);
      isAway = true;
      return null;
    }
  };
}

/** A server that has heard of no run of the dataset takes no mark, and this machine's own then stands. */
export async function sendMark(mark: SentMark): Promise<void> {
  await callServer({ method: "POST", path: "/api/v1/marks", body: mark }).catch((error: unknown) => {
    if (!isSluiceError(error) || (process.env.SLUICE_URL && error.code !== "invalid")) throw error;
  });
}
