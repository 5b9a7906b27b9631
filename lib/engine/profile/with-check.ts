// A contract's profile: of the rows received, with nothing but counts for a masked column.
import type { Subject } from "@/lib/engine/duckdb/evaluate";
import { guessColumns, withGuesses } from "@/lib/engine/duckdb/guesses";
import type { Table } from "@/lib/engine/duckdb/read/table";
import { QueryError, type Session } from "@/lib/engine/duckdb/session";
import { ONLY_DELIVERY } from "@/lib/engine/files/deliveries";
import type { Stamp } from "@/lib/engine/stamp";
import { columnsOf } from "@/lib/model/contract/rules";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { clearedBy } from "@/lib/model/profile/mask";
import type { Profile, SentProfile } from "@/lib/model/profile/schema";
import { isoTime } from "@/lib/model/time";
import { profileSegments, profileWhole, segmentColumn } from "./table";

export interface Profiled {
  profile?: SentProfile;
  /** Why the profile or its segments are missing. It says nothing about the run. */
  profileProblem?: string;
}

export type ProfileSubject = Pick<Subject, "contract" | "source" | "files" | "delivery">;

/** A column that is listed without a type gets the one that rules would see. */
export async function withListedTypes(
  session: Session,
  table: Table,
  { contract, source }: ProfileSubject,
): Promise<Table> {
  if (table.lacksHeader)
    throw new SluiceError(
      "invalid",
      "The first line names none of the contract's columns, so it may be a row of data.",
    );
  const declared = columnsOf(contract);
  const { typed, unclear } = await guessColumns(session, table, [...declared.keys()], { source, declared });
  const known = new Map([...typed].filter(([, { family }]) => family !== "other"));
  if (known.size === 0) return table;
  const relation = withGuesses(table.relation, { typed: known, unclear });
  const storages = new Map((await session.describe(relation)).map(({ name, storage }) => [name, storage]));
  const columns = table.columns.map((column) => ({
    ...column,
    family: known.get(column.name)?.family ?? column.family,
    storage: storages.get(column.name) ?? column.storage,
  }));
  return { ...table, relation, columns };
}

export function toSent(
  { contract, files, delivery }: ProfileSubject,
  { id, at }: Stamp,
  profile: Profile,
): SentProfile {
  // A file that is overwritten each day keeps its name, and each day's profile must stay.
  const isNamed = delivery !== ONLY_DELIVERY && delivery !== files[0]?.name;
  return { dataset: contract.dataset, id, at: isoTime(at), delivery: isNamed ? delivery : undefined, ...profile };
}

/** Profiles the table that a check has read, if the contract asks for it. A failure here never costs the run. */
export async function profileChecked(
  session: Session,
  read: Table,
  subject: ProfileSubject,
  run: Stamp,
): Promise<Profiled> {
  const { contract } = subject;
  if (!contract.profile) return {};
  const { segment } = contract.profile;
  const cleared = clearedBy(contract);
  const showsValues = (name: string): boolean => cleared.has(name);
  let profile: SentProfile | undefined;
  try {
    const table = await withListedTypes(session, read, subject);
    profile = toSent(subject, run, await profileWhole(session, table, showsValues));
    if (segment)
      profile.segments = await profileSegments(session, table, segmentColumn(table, segment, showsValues), showsValues);
    return { profile };
  } catch (error) {
    if (!isSluiceError(error) && !(error instanceof QueryError)) throw error;
    return { profile, profileProblem: profile ? error.message : `No profile was made. ${error.message}` };
  }
}
