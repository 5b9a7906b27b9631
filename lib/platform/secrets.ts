import { hash, randomBytes } from "node:crypto";

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** Secrets of ours are random and long, so a fast hash is enough. Passwords need a slow one. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret, "base64url");
}

// The server and the pages are bundled apart, and must agree on it.
const shared = globalThis as { sluiceLocalToken?: string };

/** The token that the server leaves in its data folder for the CLI. It dies with the process. */
export function localToken(): string {
  shared.sluiceLocalToken ??= newSecret();
  return shared.sluiceLocalToken;
}
