import { mkdirSync } from "node:fs";
import type { Settings } from "@/lib/platform/settings";
import { setStore, store } from "./current";

/** Opens and migrates the store. Only entry points import this: it brings in the database drivers. */
export async function openStore({ dataDir, databaseUrl }: Settings): Promise<void> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const opened = databaseUrl
    ? { prisma: await (await import("./postgresql")).openPostgresql(databaseUrl) }
    : await (await import("./sqlite")).openSqlite(dataDir);
  setStore({
    provider: databaseUrl ? "postgresql" : "sqlite",
    ...opened,
    lastWrite: Promise.resolve(),
    caches: new Map(),
  });
}

export async function closeStore(): Promise<void> {
  const closing = store();
  await closing.lastWrite;
  await closing.prisma.$disconnect();
  setStore(undefined);
}
