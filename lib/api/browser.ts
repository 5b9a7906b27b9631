// What the access endpoints need to know about the browser that is calling.
import { stringifySetCookie } from "cookie";
import { SESSION_COOKIE } from "@/lib/model/cookies";
import { DONE } from "@/lib/model/views/common";
import { readSettings } from "@/lib/platform/settings";
import { SESSION_LIFE } from "@/lib/services/access/sessions/start";

function forwardedHttps(headers: Headers): boolean {
  return headers.get("x-forwarded-proto")?.startsWith("https") ?? false;
}

/** Where people reach this server, for links. */
export function originOf(headers: Headers): string {
  const { publicUrl } = readSettings();
  if (publicUrl) return new URL(publicUrl).origin;
  return `${forwardedHttps(headers) ? "https" : "http"}://${headers.get("host")}`;
}

/** The server sets this header on every request, whatever the client sent. */
export function addressOf(headers: Headers): string {
  return headers.get("x-sluice-client") ?? "unknown";
}

/** Sets the session cookie, or clears it when given no secret. */
export function answerWithSession(headers: Headers, secret: string | undefined): Response {
  const cookie = stringifySetCookie(SESSION_COOKIE, secret ?? "", {
    path: "/",
    httpOnly: true,
    sameSite: "lax",
    secure: forwardedHttps(headers) || originOf(headers).startsWith("https:"),
    maxAge: secret ? SESSION_LIFE / 1000 : 0,
  });
  return Response.json(DONE, { headers: { "set-cookie": cookie } });
}
