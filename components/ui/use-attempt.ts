import { useState } from "react";
import { type ApiFailure, asFailure } from "./call-api";

interface Attempts {
  /** Gives what `work` gives, or gives undefined and sets `failure`. */
  attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined>;
  busy: boolean;
  failure: ApiFailure | undefined;
}

export function useAttempt(): Attempts {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<ApiFailure>();

  async function attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    setBusy(true);
    setFailure(undefined);
    try {
      return await work();
    } catch (error) {
      setFailure(asFailure(error));
      return undefined;
    } finally {
      setBusy(false);
    }
  }

  return { attempt, busy, failure };
}
