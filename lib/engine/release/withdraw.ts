// A delivery that is published again replaces all that came of it. Its released rows stay only while it still holds
// them back, so a mended resend takes the place of a repair and is never there beside it.
import { createReadStream, createWriteStream, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { readParquet } from "@/lib/engine/duckdb/dialect";
import { byPosition } from "@/lib/engine/duckdb/read/table";
import { type Session, type SessionOptions, withSession } from "@/lib/engine/duckdb/session";
import { explainFullDisk, moveIntoPlace, noteOf, writeWhole } from "@/lib/engine/files/target";
import { allOf, quoteName, quoteText } from "@/lib/engine/sql";
import { fingerprintOf } from "./fingerprint";
import { type BatchNote, Fingerprints, type Released, readNote } from "./identities";

const POSITION = "__sluice_position";

async function withPositions(session: Session, path: string): Promise<string> {
  const from = readParquet([path]);
  const columns = (await session.describe(from)).map(({ name }, index) => `c${index} AS ${quoteName(name)}`);
  return `(SELECT ${columns.join(", ")}, file_row_number AS ${POSITION} FROM ${byPosition(from, columns.length)})`;
}

/** A SELECT of a batch's file without some of its rows. */
export async function selectWithout(
  session: Session,
  { path, positions }: Omit<Released, "identities">,
): Promise<string> {
  return `SELECT * EXCLUDE (${POSITION}) FROM ${await withPositions(session, path)}
    WHERE ${POSITION} NOT IN (SELECT unnest(CAST('[${positions.join()}]' AS BIGINT[]))) ORDER BY ${POSITION}`;
}

/** A repair may have given a row a key that the new file has too. */
async function findClashes(session: Session, path: string, accepted: string, key: string[]): Promise<Set<number>> {
  const present = (await session.describe(readParquet([path]))).map(({ name }) => name.toLowerCase());
  if (key.length === 0 || !key.every((name) => present.includes(name.toLowerCase()))) return new Set();
  const same = allOf(key.map((name) => `ours.${quoteName(name)} = theirs.${quoteName(name)}`));
  const clashes = await session.rows<{ position: number }>(`
    SELECT ${POSITION} AS position FROM ${await withPositions(session, path)} ours SEMI JOIN ${readParquet([accepted])} theirs ON ${same}`);
  return new Set(clashes.map(({ position }) => position));
}

async function withdraw(session: Session, { path, identities, positions }: Released, draft: string): Promise<void> {
  if (positions.length === 0) return;
  await session.run(
    `COPY (${await selectWithout(session, { path, positions })}) TO ${quoteText(draft)} (FORMAT parquet)`,
  );
  const gone = new Set(positions);
  const versions = {
    [statSync(path).size]: identities,
    [statSync(draft).size]: identities.filter((_, position) => !gone.has(position)),
  };
  writeWhole(noteOf(path), JSON.stringify({ ...readNote<BatchNote>(path), identities: versions }));
  moveIntoPlace(draft, path);
}

/** Tells the server, on each row, whether the target has it. Gives all their fingerprints, and those that it has. */
async function markRows(rowsFile: string, released: Fingerprints): Promise<{ held: string[]; staying: Fingerprints }> {
  const [held, staying] = [[] as string[], new Fingerprints()];
  async function* marked(): AsyncIterable<string> {
    for await (const line of createInterface({ input: createReadStream(rowsFile) })) {
      const fingerprint = fingerprintOf(JSON.parse(line).values);
      const inTarget = released.take(fingerprint);
      held.push(fingerprint);
      if (inTarget) staying.add(fingerprint);
      yield `${line.slice(0, -1)},"inTarget":${inTarget}}\n`;
    }
  }
  await pipeline(marked, createWriteStream(`${rowsFile}.marked`, { highWaterMark: 1 << 20 })).catch(
    (error: unknown) => {
      throw explainFullDisk(error, dirname(rowsFile));
    },
  );
  renameSync(`${rowsFile}.marked`, rowsFile);
  return { held, staying };
}

interface Replacing extends Pick<SessionOptions, "limits" | "timezone"> {
  /** Where the delivery is about to be published, and the draft of it. */
  file: string;
  accepted: string;
  key: string[] | undefined;
  released: Released[];
  /** The new evaluation's quarantined rows, as they are reported. */
  rowsFile: string;
}

/** Comes before the delivery's file is moved into place. */
export async function replaceReleased({
  file,
  accepted,
  key = [],
  released,
  rowsFile,
  ...options
}: Replacing): Promise<void> {
  const draft = join(accepted, "..", "withdrawn");
  async function reconcile(session: Session): Promise<string[]> {
    const clashes: Set<number>[] = [];
    for (const { path } of released) clashes.push(await findClashes(session, path, accepted, key));
    const fingerprintAt = ({ identities }: Released, position: number): string | null =>
      identities[position]?.[1] ?? null;
    const fitting = released.flatMap((batch, index) =>
      batch.positions
        .filter((position) => !clashes[index]?.has(position))
        .map((position) => fingerprintAt(batch, position)),
    );
    const { held, staying } = await markRows(rowsFile, new Fingerprints(fitting));
    for (const [index, batch] of released.entries()) {
      const positions = batch.positions.filter(
        (position) => clashes[index]?.has(position) || !staying.take(fingerprintAt(batch, position)),
      );
      await withdraw(session, { ...batch, positions }, draft);
    }
    return held;
  }
  const held =
    released.length === 0
      ? (await markRows(rowsFile, new Fingerprints())).held
      : await withSession(
          { ...options, files: [accepted, ...released.map(({ path }) => path)], outputFiles: [draft] },
          reconcile,
        );
  writeWhole(noteOf(file), JSON.stringify(held));
}
