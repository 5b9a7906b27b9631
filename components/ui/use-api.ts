"use client";

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import type { ErrorCode } from "@/lib/model/errors";

interface Api {
  /** Gives the answer and refreshes the page, or gives undefined and sets `error`. */
  send<Answer = object>(method: "POST" | "PATCH" | "DELETE", path: string, body?: object): Promise<Answer | undefined>;
  busy: boolean;
  error: string | undefined;
  errorCode: ErrorCode | undefined;
}

export const UNREACHABLE = "The server did not answer. Check that Sluice is running, and try again.";

/** Pages change things through the public API, so that whatever a page does a script can do. */
export function useApi(): Api {
  const router = useRouter();
  const [sending, setSending] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [error, setError] = useState<{ code?: ErrorCode; message: string }>();

  async function send<Answer>(method: string, path: string, body?: object): Promise<Answer | undefined> {
    setSending(true);
    setError(undefined);
    try {
      const response = await fetch(path, {
        method,
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      const answer = await response.json();
      if (response.ok) {
        startRefresh(() => router.refresh());
        return answer;
      }
      setError(answer.error);
    } catch {
      setError({ message: UNREACHABLE });
    } finally {
      setSending(false);
    }
    return undefined;
  }

  return { send, busy: sending || refreshing, error: error?.message, errorCode: error?.code };
}
