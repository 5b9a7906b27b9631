import { hash, randomBytes } from "node:crypto";

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** Secrets of ours are random and long, so a fast hash is enough. Passwords need a slow one. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret, "base64url");
}
