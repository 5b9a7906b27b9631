import { hash } from "node:crypto";
import { compareText } from "@/lib/model/collections";
import { SluiceError } from "@/lib/model/errors";
import type { Batch, Run, SourceEvent } from "@/lib/model/report";
import type { Db } from "@/lib/platform/store/current";
import { selectRows } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";

function fingerprint(content: unknown): string {
  return hash("sha1", JSON.stringify(content), "base64").slice(0, 16);
}

/** A run sent again under an alias, or with its checks or columns in another order, is the same run. */
export function fingerprintRun(run: Run): string {
  const checks = run.checks.toSorted((a, b) => compareText(a.name, b.name));
  const quarantine = run.quarantine?.map(({ reasons, origin, values }) => [
    reasons,
    origin,
    Object.entries(values).sort(),
  ]);
  return fingerprint({ ...run, dataset: undefined, checks, quarantine });
}

export function runConflict({ dataset, id }: Run, part?: string): SluiceError {
  const what = `${part === undefined ? "Run" : `Part "${part}" of run`} "${id}" of ${dataset}`;
  return new SluiceError("conflict", `${what} is already known with other content. Give a new evaluation a new id.`);
}

interface Namesake {
  position: number;
  hash: string;
  groupId: number | null;
}

async function namesakesOf(db: Db, environment: string, runs: Run[]): Promise<Namesake[]> {
  if (runs.length === 0) return [];
  const sent = runs.map(({ dataset, id }, position) => ({ position, dataset, id }));
  return db.query<Namesake>(sql`
    SELECT s.position, r.hash, r."groupId"
    FROM (${selectRows({ position: "int", dataset: "text", id: "text" }, sent)}) AS s CROSS JOIN "Alias" a CROSS JOIN "Run" r
    WHERE a.environment = ${environment} AND a.name = s.dataset AND r."datasetId" = a."datasetId" AND r.key = s.id`);
}

async function refuseChangedParts(db: Db, environment: string, parts: SourceEvent<Run>[]): Promise<void> {
  if (parts.length === 0) return;
  const runs = parts.map(({ fact }) => fact);
  const whole = (await namesakesOf(db, environment, runs)).find(({ groupId }) => groupId === null);
  if (whole) throw runConflict(runs[whole.position] as Run);
  const sent = parts.map(({ group, key, fact }, position) => ({ position, group, key, hash: fingerprintRun(fact) }));
  const [changed] = await db.query<{ position: number }>(sql`
    SELECT s.position FROM (${selectRows({ position: "int", group: "text", key: "text", hash: "text" }, sent)}) AS s
    CROSS JOIN "SourceGroup" g CROSS JOIN "SourceEvent" e
    WHERE g.environment = ${environment} AND g.source = 'parts' AND g.key = s."group"
      AND e."groupId" = g.id AND e.key = s.key AND e.hash <> s.hash`);
  const part = changed && parts[changed.position];
  if (part) throw runConflict(part.fact, part.key);
}

export function isPart(event: SourceEvent): event is SourceEvent<Run> {
  return event.source === "parts";
}

/** Gives the batch's whole runs that are new. A run or part that is known with other content is refused. */
export async function newRunsOf(db: Db, environment: string, { runs, events }: Batch): Promise<Run[]> {
  await refuseChangedParts(db, environment, events.filter(isPart));
  const namesakes = await namesakesOf(db, environment, runs);
  // After a merge a dataset can hold two runs with one id, and matching either is enough.
  const same = new Set(
    namesakes
      .filter((stored) => stored.hash === fingerprintRun(runs[stored.position] as Run))
      .map(({ position }) => position),
  );
  const changed = namesakes.find(({ position }) => !same.has(position));
  if (changed) throw runConflict(runs[changed.position] as Run);
  return runs.filter((_, position) => !same.has(position));
}
