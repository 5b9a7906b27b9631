import { type Actor, maySeeRows } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { formatSegment } from "@/lib/model/profile/format";
import type { ColumnProfile } from "@/lib/model/profile/schema";
import type { ColumnView, ProfileQuery, ProfileView } from "@/lib/model/views/profiles";
import { type ColumnVerdict, type Drift, describeDrift, hasDrifted, sameSegment } from "@/lib/monitors/drift/judge";
import { db } from "@/lib/platform/store/current";
import { loadDataset } from "@/lib/services/datasets/load";
import { type Comparison, compareProfile } from "./compare";
import { chooseProfile, findProfiles, toEntry } from "./stored";

function verdictOf(drift: Drift | undefined): ProfileView["verdict"] {
  if (!drift) return { status: "unjudged", because: "There is no earlier profile to compare it with." };
  const because = describeDrift(drift);
  if (because) return { status: "drifted", because };
  const judged = drift.overall.filter(({ status }) => status === "steady").length;
  if (judged === 0) return { status: "unjudged", because: "There are too few rows to tell whether anything drifted." };
  return { status: "steady", because: `Nothing drifted in ${counted(judged, "column")}.` };
}

function segmentsOf({ profile, against }: Comparison, showsValues: boolean): ProfileView["segments"] {
  if (!profile.segments) return null;
  const items = profile.segments.items.map(({ name, rows }, position) => ({
    number: position + 1,
    name: showsValues ? formatSegment(name) : `Segment ${position + 1}`,
    rows,
    rowsBefore: (against && sameSegment(against.baseline, profile, position)?.rows) ?? null,
    drifted: (against?.drift.segments[position] ?? []).filter(hasDrifted).map(({ column }) => column),
  }));
  return { ...profile.segments, items };
}

function sentenceOf({ plain, full }: ColumnVerdict, showsValues: boolean): string {
  return (showsValues && full) || plain;
}

function partOf(
  { profile, cleared, against }: Comparison,
  segment: number | undefined,
  showsValues: boolean,
): Pick<ProfileView, "part" | "columns"> {
  const part = segment ? profile.segments?.items[segment - 1] : profile;
  if (!part) throw new SluiceError("not_found", `The profile has no segment ${segment}.`);
  const before = against && (segment ? sameSegment(against.baseline, profile, segment - 1) : against.baseline);
  const judged = (segment ? against?.drift.segments[segment - 1] : against?.drift.overall) ?? [];
  const verdicts = new Map(judged.map((verdict) => [verdict.column, verdict]));
  const shown = (column: ColumnProfile): ColumnProfile => (showsValues ? column : { ...column, values: undefined });
  const columns = part.columns.map((column): ColumnView => {
    const verdict = verdicts.get(column.name);
    return {
      ...shown(column),
      masked: !cleared.has(column.name),
      verdict: verdict && { status: verdict.status, because: sentenceOf(verdict, showsValues) },
      before: verdict?.before && shown(verdict.before),
    };
  });
  return { part: { segment: segment ?? null, rows: part.rows, rowsBefore: before?.rows ?? null }, columns };
}

/** A range or a top value is some row's value, so it is for those who may see the dataset's rows. */
export async function readProfile(actor: Actor, input: ProfileQuery): Promise<ProfileView> {
  const { id, name, owner } = await loadDataset(db(), actor, "viewer", input);
  const history = await findProfiles(db(), id);
  const stored = chooseProfile(history, name, input.profile);
  const chosen = input.baseline === undefined ? undefined : chooseProfile(history, name, input.baseline);
  const comparison = await compareProfile(db(), history, stored, chosen);
  const { against } = comparison;
  const showsValues = maySeeRows(actor, owner);
  const parts = against ? [against.drift.overall, ...against.drift.segments] : [];
  return {
    ...toEntry(stored),
    dataset: name,
    isNewest: stored === history[0],
    showsValues,
    baseline: against ? { ...toEntry(against.stored), why: against.why } : null,
    verdict: verdictOf(against?.drift),
    changes: parts.flatMap((verdicts, part) =>
      verdicts
        .filter(hasDrifted)
        .map((each) => ({ column: each.column, segment: part || null, because: sentenceOf(each, showsValues) })),
    ),
    segments: segmentsOf(comparison, showsValues),
    ...partOf(comparison, input.segment, showsValues),
  };
}
