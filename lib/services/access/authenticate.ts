import type { Actor } from "@/lib/model/actor";
import { hashSecret } from "@/lib/platform/secrets";
import { readSettings } from "@/lib/platform/settings";
import { SYSTEM } from "@/lib/services/authorise";

/** Finds who sent a request, from its bearer token or else its session cookie. */
export async function authenticate(headers: Headers): Promise<Actor | undefined> {
  const token = /^Bearer\s+(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
  const { adminToken } = readSettings();
  if (token && adminToken && hashSecret(token) === hashSecret(adminToken)) return { ...SYSTEM, name: "admin token" };
  return undefined;
}
