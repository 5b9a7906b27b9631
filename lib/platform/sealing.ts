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

function keyFile(): string {
  return join(readSettings().dataDir, "secret.key");
}

function readKey(): Buffer {
  const text = readSettings().secretKey ?? readFileSync(keyFile(), "utf8").trim();
  return Buffer.from(hkdfSync("sha256", text, "", "sluice sealed secrets", 32));
}

function ensureKey(): void {
  const { secretKey, databaseUrl } = readSettings();
  if (secretKey) return;
  // Each replica would make a key of its own, and a new container would lose it.
  if (databaseUrl) {
    throw new SluiceError(
      "conflict",
      "To store secrets in PostgreSQL, set SLUICE_SECRET_KEY to the same value on every server, and restart. Make one with: openssl rand -base64 32",
    );
  }
  if (existsSync(keyFile())) return;
  // Renamed into place, so that a crash never leaves an empty key.
  writeFileSync(`${keyFile()}.new`, `${newSecret()}\n`, { mode: 0o600, flush: true });
  renameSync(`${keyFile()}.new`, keyFile());
}

export function seal(text: string): string {
  ensureKey();
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, readKey(), nonce);
  return Buffer.concat([nonce, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]).toString("base64");
}

export function unseal(sealed: string): string {
  const bytes = Buffer.from(sealed, "base64");
  try {
    const decipher = createDecipheriv(CIPHER, readKey(), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString("utf8");
  } catch {
    throw new SluiceError(
      "conflict",
      "This server's key does not open the stored secret. Restore SLUICE_SECRET_KEY or the data folder's secret.key, or enter the secret again.",
    );
  }
}
