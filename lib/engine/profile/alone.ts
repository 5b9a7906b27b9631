// A profile without a check.
import { withForeseenTypes } from "@/lib/engine/draft/foresee";
import { type Unread, withReading } from "@/lib/engine/draft/infer";
import { readSource } from "@/lib/engine/duckdb/read/source";
import type { Table } from "@/lib/engine/duckdb/read/table";
import { type Session, withSession } from "@/lib/engine/duckdb/session";
import { newStamp } from "@/lib/engine/stamp";
import { columnsOf } from "@/lib/model/contract/rules";
import { clearedBy } from "@/lib/model/profile/mask";
import type { Profile, SentProfile } from "@/lib/model/profile/schema";
import { profileTable } from "./table";
import { type ProfileSubject, toSent, withListedTypes } from "./with-check";

export interface Reading<Made extends Profile = Profile> {
  profile: Made;
  files: string[];
  /** How the files were read, where that was not the usual way. */
  notes: string[];
  malformedLines: number;
}

function readingOf<Made extends Profile>({ files, notes, malformed }: Table, profile: Made): Reading<Made> {
  return { profile, files: files.map(({ name }) => name), notes, malformedLines: malformed.lines };
}

/** Files that have no contract, with the types that `sluice init` would declare. No column is masked. */
export async function profileFiles(unread: Unread, segment: string | undefined): Promise<Reading> {
  const profile = async (session: Session, table: Table): Promise<Reading> =>
    readingOf(table, await profileTable(session, table, segment, () => true));
  if (unread.files.every(({ format }) => format === "parquet" || format === "duckdb"))
    return withReading(unread, new Map(), profile);
  return withForeseenTypes(unread, profile);
}

export function profileDelivery(
  subject: ProfileSubject,
  settings: Pick<Unread, "limits" | "onProgress">,
): Promise<Reading<SentProfile>> {
  const { contract, source, files } = subject;
  const cleared = clearedBy(contract);
  const options = { ...settings, files: files.map(({ path }) => path), timezone: contract.timezone };
  return withSession(options, async (session) => {
    const read = await readSource(session, { source, files, declared: columnsOf(contract), mentioned: [] });
    const table = await withListedTypes(session, read, subject);
    const profile = await profileTable(session, table, contract.profile?.segment, (name) => cleared.has(name));
    return readingOf(table, toSent(subject, newStamp(), profile));
  });
}
