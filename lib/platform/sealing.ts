// Secrets that Sluice must use again, and so cannot hash. The key is never in the store, so a dump of it gives none away.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SluiceError } from "@/lib/model/errors";
import { newSecret } from "./secrets";
import { readSettings } from "./settings";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Lets a restore find sealed values in any column, to seal them under another key. */
const MARK = "sluice-sealed:";
export const SEALED_VALUES = new RegExp(`${MARK}[A-Za-z0-9+/=]+`, "g");

export const NO_SHARED_KEY =
  "To store secrets in PostgreSQL, set SLUICE_SECRET_KEY to the same value on every server, and restart. Make one with: openssl rand -base64 32";

function keyFile(): string {
  return join(readSettings().dataDir, "secret.key");
}

export function findKey(): string | undefined {
  return readSettings().secretKey ?? (existsSync(keyFile()) ? readFileSync(keyFile(), "utf8").trim() : undefined);
}

export function saveKey(key: string): string {
  // Renamed into place, so that a crash never leaves an empty key.
  writeFileSync(`${keyFile()}.new`, `${key}\n`, { mode: 0o600, flush: true });
  renameSync(`${keyFile()}.new`, keyFile());
  return key;
}

function derive(key: string): Buffer {
  return Buffer.from(hkdfSync("sha256", key, "", "sluice sealed secrets", 32));
}

export function sealWith(key: string, text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, derive(key), nonce);
  const bytes = Buffer.concat([nonce, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]);
  return MARK + bytes.toString("base64");
}

/** Undefined if it was sealed with another key. */
export function openWith(key: string, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed.slice(MARK.length), "base64");
  try {
    const decipher = createDecipheriv(CIPHER, derive(key), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString("utf8");
  } catch {
    return undefined;
  }
}

export function seal(text: string): string {
  const { secretKey, databaseUrl } = readSettings();
  // Each replica would make a key of its own, and a new container would lose it.
  if (databaseUrl && !secretKey) throw new SluiceError("conflict", NO_SHARED_KEY);
  return sealWith(findKey() ?? saveKey(newSecret()), text);
}

export function unseal(sealed: string): string {
  const key = findKey();
  const text = key === undefined ? undefined : openWith(key, sealed);
  if (text !== undefined) return text;
  throw new SluiceError(
    "conflict",
    "This server's key does not open the stored secret. Restore SLUICE_SECRET_KEY or the data folder's secret.key, or enter the secret again.",
  );
}
