import { useEffect, useState } from "react";
import { type ApiCall, asFailure, callApi } from "./call-api";

export interface Answered<Answer> {
  answer?: Answer;
  error?: string;
  /** The answer is to an earlier call, or there is none yet. */
  waiting: boolean;
}

interface Options {
  /** It asks again when this changes. */
  version?: unknown;
  /** For a call that changes as someone types. */
  delayMs?: number;
}

/** Reads from the API. An answer stays until the next arrives, and is forgotten once there is no call. */
export function useAnswer<Answer>(call: ApiCall | undefined, { version, delayMs }: Options = {}): Answered<Answer> {
  const asked = JSON.stringify(call) as string | undefined;
  const [last, setLast] = useState<{ asked: string; answer?: Answer; error?: string }>();
  useEffect(() => {
    if (!asked) return setLast(undefined);
    const request = new AbortController();
    const timer = setTimeout(() => {
      callApi<Answer>(JSON.parse(asked), request.signal).then(
        (answer) => setLast({ asked, answer }),
        (error: unknown) => request.signal.aborted || setLast({ asked, error: asFailure(error).message }),
      );
    }, delayMs);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [asked, version, delayMs]);
  return asked ? { answer: last?.answer, error: last?.error, waiting: last?.asked !== asked } : { waiting: false };
}
