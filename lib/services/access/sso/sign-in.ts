import type { SsoProblem } from "@/lib/model/sso";
import { DAY } from "@/lib/model/time";
import { log } from "@/lib/platform/log";
import { newSecret } from "@/lib/platform/secrets";
import { readSsoSettings } from "@/lib/platform/sign-in-settings";
import { transact } from "@/lib/platform/store/transaction";
import { startSession } from "@/lib/services/access/sessions/start";
import { audit } from "@/lib/services/audit";
import { SYSTEM } from "@/lib/services/authorise";
import { admit } from "./admit";
import { applyGroups } from "./apply-groups";
import { addressAtProvider, type Checks, identify } from "./provider";

/** Short, since the provider is asked only at sign-in whether someone still works here. */
const SESSION_LIFE = DAY;

type Outcome<Success> = Success | { problem: SsoProblem };

interface ProviderError extends Error {
  code?: string;
  error?: string;
  error_description?: string;
  status?: number;
  cause?: { message?: string; status?: number };
}

/** Logs chosen fields only, since the whole error can hold tokens. */
function explain(failure: ProviderError): { problem: SsoProblem } {
  const { message, code, error, error_description: description, cause, status = cause?.status } = failure;
  log.warn({ message, code, error, description, status, cause: cause?.message }, "single sign-on failed");
  if (error === "access_denied") return { problem: "denied" };
  if (error === "invalid_grant") return { problem: "expired" };
  const isDown = message === "fetch failed" || code === "OAUTH_TIMEOUT" || (status ?? 0) >= 500;
  return { problem: isDown ? "unreachable" : "failed" };
}

export async function startSso(callback: string, afresh: boolean): Promise<Outcome<{ address: URL; checks: Checks }>> {
  const settings = readSsoSettings();
  if (!settings) return { problem: "off" };
  const checks = { state: newSecret(), nonce: newSecret(), verifier: newSecret() };
  return addressAtProvider(settings, callback, checks, afresh).then((address) => ({ address, checks }), explain);
}

/** Gives the new session's secret. */
export async function finishSso(answer: URL, checks: Checks): Promise<Outcome<{ secret: string }>> {
  const settings = readSsoSettings();
  if (!settings) return { problem: "off" };
  const person = await identify(settings, answer, checks).catch(explain);
  if ("problem" in person) return person;
  return transact(async (tx) => {
    const user = await admit(tx, settings, person);
    if (typeof user === "string") {
      const who = person.email ?? `${person.subject} at ${person.issuer}`;
      await audit(tx, { ...SYSTEM, name: who }, "session.refuse", who, user);
      return { problem: user };
    }
    await applyGroups(tx, settings, user, person.groups);
    return { secret: await startSession(tx, user, "session.sso", SESSION_LIFE) };
  });
}
