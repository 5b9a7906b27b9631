// Without a key, a released row is known by its delivery and its fingerprint. The target keeps both, so that a row is
// never there both as released and as part of its delivery's newer file.
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { readParquet } from "@/lib/engine/duckdb/dialect";
import { byPosition } from "@/lib/engine/duckdb/read/table";
import { type Session, type SessionOptions, withSession } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { deliveryFileName, isBatchFile, moveIntoPlace, noteOf, writeWhole } from "@/lib/engine/files/target";
import { quoteName, quoteText } from "@/lib/engine/sql";
import { entryOf } from "@/lib/model/collections";
import { addTo } from "@/lib/model/quarantine/summary";
import type { Receipt } from "@/lib/model/views/quarantine-actions";
import { fingerprintOf } from "./fingerprint";

export type Identity = [delivery: string | null, fingerprint: string | null];

/** Kept beside a batch's file, and written before it. */
export interface BatchNote {
  receipt: Receipt;
  /** Each row's identity, under the file's number of rows. A file only ever shrinks, so that picks the right list. */
  identities?: Record<number, Identity[]>;
}

export function readNote<Note>(file: string): Note | undefined {
  return existsSync(noteOf(file)) ? JSON.parse(readFileSync(noteOf(file), "utf8")) : undefined;
}

async function identitiesIn(session: Session, { path }: SourceFile): Promise<Identity[]> {
  const identities = readNote<BatchNote>(path)?.identities;
  if (!identities) return [];
  return (
    identities[(await session.row<{ rows: number }>(`SELECT count(*) AS "rows" FROM ${readParquet([path])}`)).rows] ??
    []
  );
}

function countsOf(fingerprints: string[]): Map<string | null, number> {
  const counts = new Map<string | null, number>();
  for (const fingerprint of fingerprints) addTo(counts, fingerprint);
  return counts;
}

function take(counts: Map<string | null, number>, fingerprint: string | null): boolean {
  addTo(counts, fingerprint, -1);
  return (counts.get(fingerprint) ?? 0) >= 0;
}

/** Gives a test that admits each row as often as its delivery holds it back and no batch has brought it. */
export async function findVacancies(
  session: Session,
  target: string,
  published: SourceFile[],
): Promise<(row: Identity) => boolean> {
  const vacancies = new Map<string, Map<string | null, number> | null>();
  function admit([delivery, fingerprint]: Identity): boolean {
    if (delivery === null || fingerprint === null) return true;
    const counts = entryOf(vacancies, delivery, () => {
      const held = readNote<string[]>(join(target, deliveryFileName(delivery)));
      return held ? countsOf(held) : null;
    });
    // Another tool published this delivery, so there is nothing to go by.
    return counts === null || take(counts, fingerprint);
  }
  for (const file of published.filter(({ name }) => isBatchFile(name)))
    for (const row of await identitiesIn(session, file)) admit(row);
  return admit;
}

interface Replacing extends Pick<SessionOptions, "limits" | "timezone"> {
  target: string;
  delivery: string;
  published: SourceFile[];
  /** The new evaluation's quarantined rows, as they are reported. */
  rowsFile: string;
  drafts: string;
}

async function withdraw(
  session: Session,
  file: SourceFile,
  draft: string,
  stays: (row: Identity) => boolean,
): Promise<void> {
  const identities = await identitiesIn(session, file);
  const gone = new Set(identities.flatMap((row, position) => (stays(row) ? [] : position)));
  if (gone.size === 0) return;
  const from = readParquet([file.path]);
  const columns = (await session.describe(from)).map(({ name }, index) => `c${index} AS ${quoteName(name)}`);
  await session.run(`
    COPY (SELECT ${columns.join(", ")} FROM ${byPosition(from, columns.length)}
      WHERE file_row_number NOT IN (SELECT unnest(CAST('[${[...gone].join()}]' AS BIGINT[]))) ORDER BY file_row_number) TO ${quoteText(draft)} (FORMAT parquet)`);
  const left = identities.filter((_, position) => !gone.has(position));
  const note = {
    ...readNote<BatchNote>(file.path),
    identities: { [identities.length]: identities, [left.length]: left },
  };
  writeWhole(noteOf(file.path), JSON.stringify(note));
  moveIntoPlace(draft, file.path);
}

/** Before a delivery is published: notes the rows that it holds back, and withdraws released rows that are not among them. */
export async function replaceHeldRows({
  target,
  delivery,
  published,
  rowsFile,
  drafts,
  ...options
}: Replacing): Promise<void> {
  const held: string[] = [];
  for await (const line of createInterface({ input: createReadStream(rowsFile) }))
    held.push(fingerprintOf(JSON.parse(line).values));
  const batches = published.filter(({ name }) => isBatchFile(name));
  if (batches.length > 0 && existsSync(noteOf(join(target, deliveryFileName(delivery))))) {
    const counts = countsOf(held);
    const draft = join(drafts, "withdrawn");
    await withSession({ ...options, files: batches.map(({ path }) => path), outputFiles: [draft] }, async (session) => {
      for (const file of batches)
        await withdraw(session, file, draft, (row) => row[0] !== delivery || take(counts, row[1]));
    });
  }
  writeWhole(noteOf(join(target, deliveryFileName(delivery))), JSON.stringify(held));
}
