import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Client, connect } from "./client";

export interface Server extends Client {
  pid: number;
  peakMib(): number;
  /** What it has written to stderr. */
  log(): string;
}

interface ServerOptions {
  /** Without it, the store is SQLite in the data folder. */
  databaseUrl?: string;
  args?: string[];
}

export const ADMIN = { name: "Bench", email: "bench@example.com", password: "a password for the benchmark" };

/** Peak resident memory. Linux only. */
export function peakMibOf(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** Runs `use` against the built server, signed in as a user. */
export async function withServer<Result>(
  dataDir: string,
  use: (server: Server) => Promise<Result>,
  { databaseUrl = "", args = [] }: ServerOptions = {},
): Promise<Result> {
  const child = spawn(process.execPath, ["dist/sluice.js", "serve", "--port", "0", ...args], {
    env: { ...process.env, SLUICE_DATA_DIR: dataDir, SLUICE_DATABASE_URL: databaseUrl, SLUICE_PUBLIC_URL: "" },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (log += text));
  let client: Client | undefined;
  try {
    let link: URL | undefined;
    for await (const line of createInterface(child.stdout)) {
      link = line.includes("/setup?") ? new URL(line.trim()) : undefined;
      if (link) break;
    }
    if (!link) throw new Error(`The server did not start:\n${log}`);
    client = connect(link.origin);
    await client.send("POST", "/api/v1/invitations/accept", { token: link.searchParams.get("token"), ...ADMIN });
    const pid = child.pid as number;
    return await use({ ...client, pid, peakMib: () => peakMibOf(pid), log: () => log });
  } finally {
    client?.close();
    if (child.kill()) await once(child, "exit");
  }
}
