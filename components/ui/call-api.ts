import type { ErrorCode } from "@/lib/model/errors";

export const UNREACHABLE =
  "The server did not answer. Check your connection and that Sluice is running, and try again.";
const SIGNED_OUT =
  "You have been signed out. Reload this page to sign in, or sign in on another tab to keep what you typed.";

export interface ApiCall {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  path: string;
  body?: object;
}

/** It has no `code` when no answer came, and so the call may or may not have taken effect. */
export class ApiFailure extends Error {
  constructor(
    message: string,
    readonly code?: ErrorCode,
  ) {
    super(message);
  }
}

export function asFailure(error: unknown): ApiFailure {
  return error instanceof ApiFailure ? error : new ApiFailure(UNREACHABLE);
}

export async function requestApi({ method, path, body }: ApiCall, signal?: AbortSignal): Promise<Response> {
  const headers = { "content-type": "application/json" };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal });
  if (response.ok) return response;
  const { error } = await response.json();
  // The API's own advice is to send a token, which is no help on a page.
  const isSignedOut = response.status === 401 && path !== "/api/v1/session";
  throw new ApiFailure(isSignedOut ? SIGNED_OUT : error.message, error.code);
}

export async function callApi<Answer>(call: ApiCall, signal?: AbortSignal): Promise<Answer> {
  return (await requestApi(call, signal)).json();
}
