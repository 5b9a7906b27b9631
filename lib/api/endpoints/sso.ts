import { parseCookie } from "cookie";
import * as z from "zod";
import { originOf, privateCookie, sessionCookie } from "@/lib/api/browser";
import { type Endpoint, publicEndpoint, REDIRECT } from "@/lib/api/endpoint";
import { withQuery } from "@/lib/model/links";
import { SSO_CALLBACK, SSO_START, type SsoProblem } from "@/lib/model/sso";
import { MINUTE } from "@/lib/model/time";
import { SignInQuery } from "@/lib/model/views/access";
import { finishSso, startSso } from "@/lib/services/access/sso/sign-in";

const ATTEMPT_LIFE = 30 * MINUTE;
/** A browser drops a cookie of over 4,096 bytes. */
const LONGEST_RETURN = 2000;

/** Kept in the browser, so that any replica can finish it. One cookie for each, so that tabs do not disturb each other. */
const Attempt = SignInQuery.pick({ next: true }).extend({ nonce: z.string().min(1), verifier: z.string().min(1) });

function attemptName(state: string): string {
  return `sluice_sso_${state}`;
}

function redirect(location: string, ...cookies: string[]): Response {
  const headers = new Headers({ location });
  for (const cookie of cookies) headers.append("set-cookie", cookie);
  return new Response(null, { status: 303, headers });
}

function signInPage(problem: SsoProblem, next = "/"): string {
  return withQuery("/sign-in", { problem, next: next !== "/" && next });
}

async function start(next: string, afresh: boolean, { headers }: Request): Promise<Response> {
  const started = await startSso(originOf(headers) + SSO_CALLBACK, afresh);
  if ("problem" in started) return redirect(signInPage(started.problem, next));
  const { state, ...checks } = started.checks;
  const fields = new URLSearchParams({ ...checks, next }).toString();
  const attempt = fields.length > LONGEST_RETURN ? new URLSearchParams(checks).toString() : fields;
  return redirect(
    started.address.href,
    privateCookie(headers, attemptName(state), attempt, ATTEMPT_LIFE, SSO_CALLBACK),
  );
}

async function finish(state: string, { headers, url }: Request): Promise<Response> {
  const stored = parseCookie(headers.get("cookie") ?? "")[attemptName(state)];
  const { data: attempt } = Attempt.safeParse(Object.fromEntries(new URLSearchParams(stored)));
  if (!attempt || !/^[\w-]+$/.test(state)) return redirect(signInPage("expired"));
  const forget = privateCookie(headers, attemptName(state), "", 0, SSO_CALLBACK);
  const answer = new URL(SSO_CALLBACK + new URL(url).search, originOf(headers));
  const finished = await finishSso(answer, { ...attempt, state });
  if ("problem" in finished) return redirect(signInPage(finished.problem, attempt.next), forget);
  return redirect(attempt.next, sessionCookie(headers, finished.secret), forget);
}

export const SSO_ENDPOINTS: Endpoint[] = [
  publicEndpoint({
    method: "GET",
    path: SSO_START,
    summary: "Send a browser to the OpenID provider",
    input: SignInQuery.pick({ next: true }).extend({
      afresh: z.stringbool().default(false).describe("Have the provider ask who is there, though it may remember."),
    }),
    output: REDIRECT,
    run: ({ next, afresh }, request) => start(next, afresh, request),
  }),
  publicEndpoint({
    method: "GET",
    path: SSO_CALLBACK,
    summary: "Take the provider's answer, and set the session cookie",
    // Each provider adds parameters of its own.
    input: z.looseObject({ state: z.string().default("") }),
    output: REDIRECT,
    run: ({ state }, request) => finish(state, request),
  }),
];
