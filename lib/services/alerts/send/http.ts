import { STATUS_CODES } from "node:http";
import { type Failure, parseRetryAfter } from "@/lib/model/alerts/retry";
import { describeNetworkError } from "./network";

export interface Post {
  /** What to call the receiver in a failure. */
  who: string;
  url: string;
  body: string;
  headers?: Record<string, string>;
}

function adviceFor(status: number): string {
  if (status < 400) return " Redirects are not followed: give the final URL.";
  if ([401, 403, 404, 410].includes(status)) return " Its URL or key may be wrong, or revoked.";
  return status === 400 ? " It refused the message, or the key." : "";
}

/** The answer's body is never read: it could echo the secret. */
export async function post({ who, url, body, headers }: Post, signal: AbortSignal): Promise<Failure | undefined> {
  let response: Response;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "Sluice", ...headers },
      body,
      redirect: "manual",
      signal,
    });
  } catch (error) {
    return { reason: describeNetworkError(who, error) };
  }
  response.body?.cancel().catch(() => undefined);
  const { ok, status } = response;
  if (ok) return undefined;
  return {
    reason: `${who} answered ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}.${adviceFor(status)}`,
    throttled: status === 429,
    waitMs: parseRetryAfter(response.headers.get("retry-after"), Date.now()),
  };
}
