import type { ErrorCode } from "@/lib/model/errors";

export const UNREACHABLE = "The server did not answer. Check that Sluice is running, and try again.";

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
  throw new ApiFailure(error.message, error.code);
}

export async function callApi<Answer>(call: ApiCall, signal?: AbortSignal): Promise<Answer> {
  return (await requestApi(call, signal)).json();
}
