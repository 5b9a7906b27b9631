import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export interface Settings {
  /** Holds the embedded store, uploads in progress, and what lets a local CLI find the server. */
  dataDir: string;
  databaseUrl?: string;
  adminToken?: string;
  /** Seals stored secrets, in place of the data folder's key file. */
  secretKey?: string;
  /** The address people open, when it differs from the one the server listens on. */
  publicUrl?: string;
  /** The only folders in which the server reads a contract's files, or writes its target. */
  allowedFolders: string[];
  /** For each token or user. */
  requestsPerMinute?: number;
}

/** A variable's items, which have commas between them. */
export function listSetting(name: string): string[] {
  return (process.env[name] ?? "")
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

export function readSettings(): Settings {
  const { SLUICE_DATA_DIR, SLUICE_DATABASE_URL, SLUICE_ADMIN_TOKEN, SLUICE_PUBLIC_URL } = process.env;
  const rate = process.env.SLUICE_REQUESTS_PER_MINUTE;
  return {
    // Not the working folder: `sluice import` runs beside the user's files, and must find the server from there.
    dataDir: resolve(SLUICE_DATA_DIR || join(homedir(), ".sluice")),
    databaseUrl: SLUICE_DATABASE_URL || undefined,
    adminToken: SLUICE_ADMIN_TOKEN || undefined,
    secretKey: process.env.SLUICE_SECRET_KEY?.trim() || undefined,
    publicUrl: SLUICE_PUBLIC_URL || undefined,
    requestsPerMinute: rate ? Number(rate) : undefined,
    allowedFolders: (process.env.SLUICE_ALLOWED_FOLDERS ?? "")
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => resolve(folder)),
  };
}
