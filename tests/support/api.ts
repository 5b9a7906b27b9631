import { expect } from "vitest";
import { handleRequest } from "@/lib/api/handle";
import { isoTime } from "@/lib/model/time";
import { ADMIN_TOKEN } from "./store";

/** Calls the API in this process. A path without a leading slash is under /api/v1. */
export async function call(method, path, body?, { token = ADMIN_TOKEN, headers = {} } = {}) {
  const isRaw = typeof body === "string" || body instanceof Uint8Array;
  const response = await handleRequest(
    new Request(new URL(path, "http://localhost/api/v1/"), {
      method,
      headers: { host: "localhost", ...(token ? { authorization: `Bearer ${token}` } : {}), ...headers },
      body: isRaw || body === undefined ? body : JSON.stringify(body),
    }),
  );
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.startsWith("application/json");
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
}

/** Like `call`, but it must succeed, and gives only the body. */
export async function ok(method, path, body?, options?) {
  const response = await call(method, path, body, options);
  expect(response.status, response.text).toBeLessThan(300);
  return response.body;
}

export const get = (path, options?) => ok("GET", path, undefined, options);
export const sendRuns = (...runs) => ok("POST", "runs", { runs });
export const importText = (name, text) => ok("POST", `imports?name=${encodeURIComponent(name)}`, text);
export const hoursAgo = (hours) => isoTime(Date.now() - hours * 3_600_000);
