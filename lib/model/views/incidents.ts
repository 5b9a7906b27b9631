import * as z from "zod";
import { DatasetName, Label, Text } from "@/lib/model/fields";
import { formatDuration } from "@/lib/model/format";
import { EVENT_KINDS, INCIDENT_STATES, TIMING } from "@/lib/model/incidents/vocabulary";
import { HOUR } from "@/lib/model/time";
import { CONSUMER_TYPES } from "@/lib/model/vocabulary";
import { ById } from "./access";
import { AlertView } from "./alerts";
import { InEnvironment, IsoTime, pageOf } from "./common";
import { ByPosition } from "./position";

const Id = ById.shape.id;
const Words = Text.trim().min(1, "is empty");

export const INCIDENT_FILTERS = ["unresolved", ...INCIDENT_STATES, "followUp"] as const;

export const IncidentsQuery = InEnvironment.extend({
  ...ByPosition,
  state: z.enum(INCIDENT_FILTERS).optional().describe("`followUp`: resolved, and waiting for its follow-up."),
  dataset: DatasetName.optional().describe("Those that it is or was part of."),
  owner: Label.optional().describe("Of any dataset in it. `(none)` for no owner."),
  assignee: Label.optional().describe("A user's id, `me` or `(none)`."),
  search: Label.optional().describe("Part of the cause's name, or of the headline."),
});
export type IncidentsQuery = z.output<typeof IncidentsQuery>;

const Person = z.object({ id: z.int(), name: z.string() });

export const IncidentSummary = z.object({
  id: z.int(),
  environment: z.string(),
  sample: z.boolean(),
  dataset: z.string().describe("The likely cause."),
  owner: z.string().nullable(),
  state: z.enum(INCIDENT_STATES),
  headline: z.string(),
  because: z.string(),
  datasets: z.int().describe("How many it has held, the cause included."),
  failing: z.int(),
  historic: z.boolean().describe("Its results were old when they arrived. It pages nobody, and needs no follow-up."),
  openedAt: IsoTime,
  acknowledgedAt: IsoTime.nullable(),
  acknowledgedBy: z.string().nullable(),
  resolvedAt: IsoTime.nullable(),
  secondsToAcknowledge: z.number().nullable(),
  secondsToResolve: z.number().nullable(),
  assignee: Person.nullable(),
  needsFollowUp: z.boolean(),
  followUp: z
    .object({
      at: IsoTime,
      by: z.string(),
      dataset: z.string().nullable(),
      check: z.string().nullable(),
      reason: z.string().nullable(),
    })
    .nullable(),
});
export type IncidentSummary = z.output<typeof IncidentSummary>;

export const IncidentTotals = z.object({
  open: z.int(),
  acknowledged: z.int(),
  resolved: z.int(),
  followUp: z.int(),
  medianSecondsToAcknowledge: z.number().nullable().describe("Of those opened in the last 30 days."),
  medianSecondsToResolve: z.number().nullable(),
});
export type IncidentTotals = z.output<typeof IncidentTotals>;

export const Incidents = pageOf(IncidentSummary).extend({
  total: z.int(),
  totals: IncidentTotals.describe("Under every filter but `state`."),
});
export type Incidents = z.output<typeof Incidents>;

export const SilenceView = z.object({
  id: z.int(),
  dataset: z.string().nullable().describe("A name, or the start of names followed by `*`."),
  team: z.string().nullable(),
  check: z.string().nullable(),
  reason: z.string(),
  createdBy: z.string(),
  createdAt: IsoTime,
  until: IsoTime,
  active: z.boolean(),
});
export type SilenceView = z.output<typeof SilenceView>;

export const Evidence = z.object({ text: z.string(), path: z.string().nullable() });
export type Evidence = z.output<typeof Evidence>;

export const IncidentMember = z.object({
  name: z.string(),
  owner: z.string().nullable(),
  isCause: z.boolean(),
  because: z.string(),
  since: IsoTime,
  recoveredAt: IsoTime.nullable(),
});
export type IncidentMember = z.output<typeof IncidentMember>;

export const TimelineItem = z.object({
  id: z.int(),
  at: IsoTime,
  kind: z.enum(EVENT_KINDS),
  actor: z.string().nullable(),
  text: z.string(),
});
export type TimelineItem = z.output<typeof TimelineItem>;

export const IncidentView = IncidentSummary.extend({
  evidence: z.array(Evidence).describe("For the likely cause."),
  firstStep: z.object({ check: z.string().nullable(), step: z.string() }).nullable(),
  members: z.array(IncidentMember).describe("The cause, then those that fail. At most 1,000."),
  impact: z.object({
    datasets: z.int().describe("Downstream of it, failing or not."),
    nearest: z
      .array(z.object({ name: z.string(), owner: z.string().nullable() }))
      .describe("The 10 of them that are fewest hops from one of the incident's."),
    owners: z.array(z.string()).describe("Of all those datasets and consumers."),
    consumers: z.array(
      z.object({ name: z.string(), key: z.string(), type: z.enum(CONSUMER_TYPES), owner: z.string().nullable() }),
    ),
  }),
  timeline: z.array(TimelineItem).describe("Oldest first: all that people did, and Sluice's newest 200 entries."),
  alerts: z.array(AlertView),
  silences: z.array(SilenceView).describe("Those in force on its cause."),
});
export type IncidentView = z.output<typeof IncidentView>;

export const IncidentChoices = z.object({
  assignees: z.array(Person),
  checks: z
    .array(z.object({ dataset: z.string(), checks: z.array(z.string()) }))
    .describe("For the follow-up: of the cause, and of the nearest datasets upstream."),
});
export type IncidentChoices = z.output<typeof IncidentChoices>;

export const Assignment = z.strictObject({
  id: Id,
  assignee: z.union([Id, z.literal("me"), z.null()], 'is a user\'s id, "me" or null'),
});
export type Assignment = z.output<typeof Assignment>;

export const NewComment = z.strictObject({ id: Id, text: Words });
export type NewComment = z.output<typeof NewComment>;

export const FollowUp = z.strictObject({
  id: Id,
  check: Label.optional().describe("The check that would have caught it earlier."),
  dataset: DatasetName.optional().describe("That check's dataset. The incident's cause unless set."),
  reason: Words.optional().describe("Why there is no such check, or a note on it."),
});
export type FollowUp = z.output<typeof FollowUp>;

const HOURS = `is a number of hours above 0, and at most ${formatDuration(TIMING.longestSilence)}`;

export const NewSilence = z.strictObject({
  ...InEnvironment.shape,
  dataset: DatasetName.optional().describe("A name, or the start of names followed by `*`."),
  team: Label.optional(),
  check: Label.optional(),
  hours: z
    .number(HOURS)
    .positive(HOURS)
    .max(TIMING.longestSilence / HOUR, HOURS),
  reason: Words,
});
export type NewSilence = z.output<typeof NewSilence>;

export const SilencesQuery = InEnvironment.extend(ByPosition);
export type SilencesQuery = z.output<typeof SilencesQuery>;
