// Whether a profile has drifted from its baseline, overall and within each segment.
import { columnKey } from "@/lib/model/contract/faults";
import { counted, formatList } from "@/lib/model/format";
import { type Role, roleOf, type Seen } from "@/lib/model/profile/role";
import type { ColumnProfile, Part, Profile } from "@/lib/model/profile/schema";
import { type Change, changesOf } from "./changes";

export interface ColumnVerdict extends Change {
  column: string;
  status: "drifted" | "steady" | "unjudged";
  before?: ColumnProfile;
}

export interface Drift {
  /** Also the baseline's columns that are gone. */
  overall: ColumnVerdict[];
  /** For each of the profile's segments. Empty where the baseline lacks it. */
  segments: ColumnVerdict[][];
}

/** The chance that two draws from the same data are said to have drifted anywhere. */
const FALSE_ALARM = 0.001;
const TESTS_FOR_EACH_COLUMN = 4;
/** With fewer, only a change in nearly every row would show, and so silence means little. */
const LEAST_ROWS = 30;

const STEADY: Record<Role, string> = {
  id: "Its null rate and form are as before. It is an id, so its values are meant to change.",
  time: "Its null rate is as before. It holds times, which are meant to advance.",
  category: "Its null rate and its mix of values are as before.",
  measure: "Its null rate and distribution are as before.",
  text: "Its null rate and patterns are as before.",
};

/** By name, or else by another spelling of it. */
function finderIn({ columns }: Part): (name: string) => ColumnProfile | undefined {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const byKey = new Map(columns.map((column) => [columnKey(column.name), column]));
  return (name) => byName.get(name) ?? byKey.get(columnKey(name));
}

function judgeColumn(before: Seen, after: Seen, role: Role, bar: number): Change & Pick<ColumnVerdict, "status"> {
  const changes = changesOf(before, after, role, bar);
  if (changes.length > 0) {
    const [plain, full] = [changes.map(({ plain }) => plain), changes.map(({ plain, full }) => full ?? plain)];
    return { status: "drifted", plain: plain.join(" "), full: full.join(" ") };
  }
  const rows = Math.min(before.rows, after.rows);
  if (rows < LEAST_ROWS)
    return { status: "unjudged", plain: `Too little to tell from: one side has ${counted(rows, "row")}.` };
  const isCounted = !before.values || !after.values;
  return {
    status: "steady",
    plain: isCounted ? "Its null rate is as before. Only its counts can be compared." : STEADY[role],
  };
}

function pairsOf(before: Part, after: Part): [old: Seen, now: Seen, stored: ColumnProfile][] {
  const find = finderIn(before);
  return after.columns.flatMap((now): [Seen, Seen, ColumnProfile][] => {
    const old = find(now.name);
    return old ? [[{ ...old, rows: before.rows }, { ...now, rows: after.rows }, old]] : [];
  });
}

/** The columns of `part` that `other` lacks. JSON lines leave out an empty column, which is then no news. */
function onlyIn(part: Part, other: Part, plain: string): ColumnVerdict[] {
  const find = finderIn(other);
  const isNews = ({ nulls }: ColumnProfile): boolean => other.rows > 0 && nulls < part.rows;
  return part.columns
    .filter(({ name }) => !find(name))
    .map((column) => ({ column: column.name, status: isNews(column) ? "drifted" : "unjudged", plain }));
}

/** The baseline's rows for one of a profile's segments, from 0. */
export function sameSegment(baseline: Profile, { segments }: Profile, position: number): Part | undefined {
  if (!segments || !baseline.segments || columnKey(baseline.segments.by) !== columnKey(segments.by)) return undefined;
  return baseline.segments.items.find(({ name }) => name === segments.items[position]?.name);
}

/** `keys` are the columns that a contract says are unique. */
export function judgeDrift(baseline: Profile, profile: Profile, keys: ReadonlySet<string> = new Set()): Drift {
  const segments = profile.segments?.items ?? [];
  const tests = Math.max(1, profile.columns.length) * (1 + segments.length) * TESTS_FOR_EACH_COLUMN;
  const bar = Math.log(tests / FALSE_ALARM);
  // From the whole table, since a serial number is not serial within a segment.
  const roles = new Map(
    pairsOf(baseline, profile).map(([old, now]) => [now.name, roleOf(old, now, keys.has(now.name))]),
  );
  const judgePart = (before: Part, after: Part): ColumnVerdict[] =>
    pairsOf(before, after).map(([old, now, stored]) => ({
      column: now.name,
      before: stored,
      ...judgeColumn(old, now, roles.get(now.name) ?? "text", bar),
    }));
  return {
    overall: [
      ...judgePart(baseline, profile),
      ...onlyIn(profile, baseline, "The column is new."),
      ...onlyIn(baseline, profile, "The column is gone."),
    ],
    segments: segments.map((segment, position) => {
      const before = sameSegment(baseline, profile, position);
      return before ? judgePart(before, segment) : [];
    }),
  };
}

export function hasDrifted({ status }: Pick<ColumnVerdict, "status">): boolean {
  return status === "drifted";
}

export function driftedColumns({ overall, segments }: Drift): string[] {
  return [
    ...new Set(
      [overall, ...segments]
        .flat()
        .filter(hasDrifted)
        .map(({ column }) => column),
    ),
  ];
}

/** Holds no values, so it can go to anyone. Null when nothing drifted. */
export function describeDrift(drift: Drift): string | null {
  const columns = driftedColumns(drift);
  const overall = drift.overall.find(hasDrifted);
  const first = overall ?? drift.segments.flat().find(hasDrifted);
  if (!first) return null;
  const lead = columns.length > 1 ? `${formatList(columns, 3)} drifted. ${first.column}` : `${first.column} drifted`;
  return `${lead}${overall ? "" : " in a segment"}: ${first.plain.charAt(0).toLowerCase()}${first.plain.slice(1)}`;
}
