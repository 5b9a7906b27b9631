"use client";

import { useRouter } from "next/navigation";
import { useTransition } from "react";
import type { ErrorCode } from "@/lib/model/errors";
import { type ApiCall, callApi } from "./call-api";
import { useAttempt } from "./use-attempt";

interface Api {
  /** Gives the answer and refreshes the page, or gives undefined and sets `error`. */
  send<Answer = object>(method: "POST" | "PATCH" | "DELETE", path: string, body?: object): Promise<Answer | undefined>;
  busy: boolean;
  error: string | undefined;
  errorCode: ErrorCode | undefined;
}

export { UNREACHABLE } from "./call-api";

/** Pages change things through the public API, so that whatever a page does a script can do. */
export function useApi(leaveFor?: string): Api {
  const router = useRouter();
  const { attempt, busy, failure } = useAttempt();
  const [refreshing, startRefresh] = useTransition();

  function send<Answer>(method: ApiCall["method"], path: string, body?: object): Promise<Answer | undefined> {
    return attempt(async () => {
      const answer = await callApi<Answer>({ method, path, body });
      startRefresh(() => (leaveFor ? router.replace(leaveFor) : router.refresh()));
      return answer;
    });
  }

  return { send, busy: busy || refreshing, error: failure?.message, errorCode: failure?.code };
}
