import { call } from "@/cli/client/call";
import { connect } from "@/cli/client/connect";
import { printProgress } from "@/cli/terminal";
import type { AskMark } from "@/lib/jobs/check/marks";
import { type Contract, modeOf } from "@/lib/model/contract/schema";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { withQuery } from "@/lib/model/links";
import type { FoundMark } from "@/lib/model/marks";

const ANSWER_MS = 30_000;

export function askServerForMark(contract: Contract, environment: string | undefined): AskMark {
  const { dataset } = contract;
  return async (key) => {
    try {
      const path = withQuery("/api/v1/marks", { dataset, key, environment });
      return (await call<FoundMark>(await connect(), { method: "GET", path, signal: AbortSignal.timeout(ANSWER_MS) }))
        .mark;
    } catch (error) {
      if (!isSluiceError(error)) throw error;
      // Another machine may have gone further, and a load would then publish its rows again.
      if (process.env.SLUICE_URL && modeOf(contract) === "load")
        throw new SluiceError(error.code, `The server could not say which rows were loaded before. ${error.message}`);
      printProgress(`Going by this machine's own memory of which rows were checked. ${error.message}`);
      return null;
    }
  };
}
