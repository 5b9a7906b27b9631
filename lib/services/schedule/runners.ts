// Who takes tasks: workers, and the servers that run them too.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { formatAgo } from "@/lib/model/format";
import { DAY } from "@/lib/model/time";
import { isAllowedPath, isUnder, listAllowedFolders } from "@/lib/platform/allowed-folders";
import type { Runner } from "@/lib/platform/generated/sqlite/client";
import { readSettings } from "@/lib/platform/settings";
import { db } from "@/lib/platform/store/current";
import packageJson from "@/package.json";
import { readRunLimits } from "./limits";

const REMEMBERED_MS = 7 * DAY;
const SERVER_ID = randomUUID();

export type Card = Omit<Runner, "finished" | "startedAt" | "seenAt" | "stopped">;

/** A file, and the environment that it runs in. */
export interface Place {
  file: string;
  environment: string;
}

export function thisServer(): Card {
  const folders = JSON.stringify(listAllowedFolders());
  const { concurrency } = readRunLimits();
  return {
    id: SERVER_ID,
    name: hostname(),
    kind: "server",
    version: packageJson.version,
    folders,
    concurrency,
    environment: null,
    token: null,
  };
}

export function runsTasksItself(): boolean {
  return readSettings().allowedFolders.length > 0 && readRunLimits().concurrency > 0;
}

export function labelOf({ kind, name }: Card): string {
  return `${kind} ${name}`;
}

/** Of another machine only the path's text can be judged. The runner itself follows links before it reads. */
export function covers(runner: Card, { file, environment }: Place): boolean {
  if (runner.id === SERVER_ID) return isAllowedPath(file);
  const folders: string[] = JSON.parse(runner.folders);
  return (runner.environment ?? environment) === environment && folders.some((folder) => isUnder(folder, file));
}

export function isUp({ stopped, seenAt }: Runner): boolean {
  return !stopped && seenAt > Date.now() - readRunLimits().leaseMs;
}

/** Oldest first. */
export function findRunners(): Promise<Runner[]> {
  const where = { seenAt: { gt: Date.now() - REMEMBERED_MS } };
  return db().prisma.runner.findMany({ where, orderBy: [{ startedAt: "asc" }, { id: "asc" }] });
}

/** Says that it is alive. Most calls write nothing, since each write costs a disk sync. */
export async function checkIn(card: Card): Promise<void> {
  const { runner } = db().prisma;
  const [now, { leaseMs }, { id, name, kind }] = [Date.now(), readRunLimits(), card];
  const known = await runner.findUnique({ where: { id } });
  if (known && known.seenAt > now - leaseMs / 4) return;
  const seen = { ...card, seenAt: now };
  await runner.upsert({ where: { id }, create: { ...seen, startedAt: now }, update: seen });
  // A restart brings a new id, which takes the place of the old.
  const replaced = { name, kind, folders: card.folders, environment: card.environment, id: { not: id } };
  const gone = { ...replaced, OR: [{ stopped: true }, { seenAt: { lt: now - leaseMs } }] };
  await runner.deleteMany({ where: { OR: [gone, { seenAt: { lt: now - REMEMBERED_MS } }] } });
}

export async function checkOut(id: string): Promise<void> {
  await db().prisma.runner.updateMany({ where: { id }, data: { stopped: true, seenAt: Date.now() } });
}

/** The labels of those that could take its task now. */
export function takersOf(runners: Runner[], place: Place): string[] {
  const own = runsTasksItself() ? [thisServer()] : [];
  return [...new Set([...own, ...runners.filter(isUp)].filter((each) => covers(each, place)).map(labelOf))];
}

/** Why nobody can take its task, if that is so. */
export function describeStranding(runners: Runner[], place: Place): string | undefined {
  if (takersOf(runners, place).length > 0) return undefined;
  const [last] = runners.filter((each) => covers(each, place)).sort((a, b) => b.seenAt - a.seenAt);
  const since = last ? ` The ${labelOf(last)} was last seen ${formatAgo(last.seenAt, Date.now())}.` : "";
  return `No running server or worker runs the files in its folder, so its tasks wait.${since}`;
}

/** The worker that reads a file for the servers. */
export function readerOf(runners: Runner[], place: Place): Runner | undefined {
  return runners.find((each) => each.kind === "worker" && isUp(each) && covers(each, place));
}
