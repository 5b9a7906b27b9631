import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { ENVIRONMENT_COOKIE } from "@/lib/model/cookies";
import { Environment } from "@/lib/model/fields";
import { clientAddress } from "./client-address";

const FIXED_HEADERS = new Map([
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
  // One-time links carry their secret in the URL.
  ["referrer-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
]);

function contentSecurityPolicy(dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${randomBytes(16).toString("base64")}'${dev ? " 'unsafe-eval'" : ""}`,
    // Charts and the lineage graph place things with style attributes, which a nonce cannot cover.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function setSecurityHeaders(
  request: IncomingMessage,
  response: ServerResponse,
  { dev, publicUrl }: { dev: boolean; publicUrl?: string },
): void {
  const policy = contentSecurityPolicy(dev);
  // Next takes the nonce for its own scripts from the request's copy.
  request.headers["content-security-policy"] = policy;
  response.setHeaders(FIXED_HEADERS).setHeader("content-security-policy", policy);
  const isHttps = /^https/i.test(`${publicUrl ?? request.headers["x-forwarded-proto"]}`);
  // Not for subdomains, which are not Sluice's to decide on.
  if (isHttps) response.setHeader("strict-transport-security", "max-age=31536000");
}

/** Tells pages and endpoints what Next hides from them. */
export function describeRequest(request: IncomingMessage, proxies: number): void {
  const { headers, url = "/" } = request;
  // `_rsc` is Next's own marker on a navigation, and no part of the page's address.
  headers["x-sluice-url"] = url.replace(/[?&]_rsc(=[^&]*)?$/, "");
  headers["x-sluice-client"] = clientAddress(request, proxies);
}

/** A link to a page may name its environment. It becomes the reader's choice, so the sidebar and later links agree. */
export function followEnvironment({ headers, url = "/" }: IncomingMessage, response: ServerResponse): void {
  if (url.startsWith("/api/") || !url.includes("environment=")) return;
  const { data: named } = Environment.safeParse(new URLSearchParams(url.split("?")[1]).get("environment"));
  if (!named) return;
  // The first cookie of a name is the one that is read.
  headers.cookie = `${ENVIRONMENT_COOKIE}=${named}; ${headers.cookie ?? ""}`;
  response.setHeader("set-cookie", `${ENVIRONMENT_COOKIE}=${named}; Path=/; SameSite=Lax`);
}
