// The file by which a running server tells the CLI on the same machine how to reach it.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Server {
  url: string;
  token: string;
}

function fileIn(dataDir: string): string {
  return join(dataDir, "server.json");
}

export function readLocalServer(dataDir: string): Server | undefined {
  return existsSync(fileIn(dataDir)) ? JSON.parse(readFileSync(fileIn(dataDir), "utf8")) : undefined;
}

export function announceLocalServer(dataDir: string, server: Server): void {
  // A new file, since writing over an old one would keep its permissions.
  const draft = `${fileIn(dataDir)}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(server), { mode: 0o600 });
  renameSync(draft, fileIn(dataDir));
}

/** Replicas on PostgreSQL may share a folder, so each removes only its own file. */
export function withdrawLocalServer(dataDir: string, { token }: Server): void {
  if (readLocalServer(dataDir)?.token === token) rmSync(fileIn(dataDir));
}
