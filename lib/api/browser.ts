// What the API needs to know about the browser that is calling.
import { stringifySetCookie } from "cookie";
import { SESSION_COOKIE } from "@/lib/model/cookies";
import { SluiceError } from "@/lib/model/errors";
import { DONE } from "@/lib/model/views/common";
import { readSettings } from "@/lib/platform/settings";
import { SESSION_LIFE } from "@/lib/services/access/sessions/start";

function originAsked(headers: Headers): string {
  return `${headers.get("x-forwarded-proto")?.startsWith("https") ? "https" : "http"}://${headers.get("host")}`;
}

/** Where people reach this server, for links. */
export function originOf(headers: Headers): string {
  const { publicUrl } = readSettings();
  return publicUrl ? new URL(publicUrl).origin : originAsked(headers);
}

/** The server sets this header on every request, whatever the client sent. */
export function addressOf(headers: Headers): string {
  return headers.get("x-sluice-client") ?? "unknown";
}

/** A browser adds our cookie, and a proxy's Basic sign-in, to requests that other sites make. It never adds a bearer token. */
export function refuseCrossSite({ method, headers }: Request): void {
  if (method === "GET" || /^Bearer\s/i.test(headers.get("authorization") ?? "")) return;
  const site = headers.get("sec-fetch-site");
  const origin = headers.get("origin");
  const ours = site ? site === "same-origin" : !origin || [originOf(headers), originAsked(headers)].includes(origin);
  if (!ours) throw new SluiceError("forbidden", "Requests from other sites are refused.");
}

/** A `Set-Cookie` value that scripts cannot read. A life of 0 clears the cookie. */
export function privateCookie(headers: Headers, name: string, value: string, life: number, path = "/"): string {
  const secure = [originOf(headers), originAsked(headers)].some((origin) => origin.startsWith("https:"));
  return stringifySetCookie(name, value, { path, httpOnly: true, sameSite: "lax", secure, maxAge: life / 1000 });
}

/** Sets the session cookie, or clears it when given no secret. */
export function sessionCookie(headers: Headers, secret: string | undefined): string {
  return privateCookie(headers, SESSION_COOKIE, secret ?? "", secret ? SESSION_LIFE : 0);
}

export function answerWithSession(headers: Headers, secret: string | undefined): Response {
  return Response.json(DONE, { headers: { "set-cookie": sessionCookie(headers, secret) } });
}
