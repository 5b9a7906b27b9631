import * as z from "zod";
import { Text } from "@/lib/model/fields";
import { ColumnProfile } from "@/lib/model/profile/schema";
import { IsoTime, OneDataset } from "./common";

const ProfileId = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

const ProfileChoice = {
  profile: ProfileId.optional().describe("The newest unless set."),
  baseline: ProfileId.optional().describe("The pinned profile, or else the previous one, unless set."),
  segment: z.coerce.number().int().min(1).optional().describe("A segment's number. All rows unless set."),
};

export const ProfileQuery = OneDataset.extend(ProfileChoice);
export type ProfileQuery = z.output<typeof ProfileQuery>;

/** The Profile tab's URL. */
export const ProfilePageQuery = z.object({
  ...ProfileChoice,
  column: Text.optional(),
  find: Text.optional(),
  cursor: z.coerce.number().int().min(0).optional(),
});
export type ProfilePageQuery = z.output<typeof ProfilePageQuery>;

export const OneProfile = OneDataset.extend({ profile: ProfileId });
export type OneProfile = z.output<typeof OneProfile>;

export const ColumnQuery = OneDataset.extend({ column: Text });
export type ColumnQuery = z.output<typeof ColumnQuery>;

export const ProfileReceipt = z.object({ dataset: z.string(), id: z.string() });
export type ProfileReceipt = z.output<typeof ProfileReceipt>;

export const ProfileEntry = z.object({
  id: z.number(),
  at: IsoTime,
  seenAt: IsoTime.describe("When the same delivery, or the same data, was last profiled."),
  delivery: z.string().nullable(),
  rows: z.number(),
  drifted: z.array(z.string()).describe("The columns that had drifted when it was judged."),
  accepted: z.boolean().describe("Someone said that its drift was expected."),
  pinned: z.boolean().describe("It is the baseline of later profiles."),
});
export type ProfileEntry = z.output<typeof ProfileEntry>;

const Verdict = z.object({ status: z.enum(["drifted", "steady", "unjudged"]), because: z.string() });

export const ColumnView = ColumnProfile.extend({
  masked: z.boolean(),
  verdict: Verdict.optional(),
  before: ColumnProfile.optional().describe("The same column in the baseline."),
});
export type ColumnView = z.output<typeof ColumnView>;

const SegmentView = z.object({
  number: z.number(),
  name: z.string().describe("Its value, or its number for those who may not see values."),
  rows: z.number(),
  rowsBefore: z.number().nullable(),
  drifted: z.array(z.string()),
});
export type SegmentView = z.output<typeof SegmentView>;

export const ProfileView = ProfileEntry.extend({
  dataset: z.string(),
  isNewest: z.boolean(),
  showsValues: z.boolean().describe("The caller may see the values of columns that are not masked."),
  baseline: ProfileEntry.extend({
    why: z
      .enum(["previous", "pinned", "chosen", "beforeDrift"])
      .describe("beforeDrift: the data is back to what it was."),
  }).nullable(),
  verdict: Verdict,
  changes: z.array(z.object({ column: z.string(), segment: z.number().nullable(), because: z.string() })),
  segments: z.object({ by: z.string(), items: z.array(SegmentView), more: z.number() }).nullable(),
  part: z
    .object({ segment: z.number().nullable(), rows: z.number(), rowsBefore: z.number().nullable() })
    .describe("The rows that `columns` tell of."),
  columns: z.array(ColumnView),
});
export type ProfileView = z.output<typeof ProfileView>;

export const ColumnPoint = z.object({
  profile: z.number(),
  at: IsoTime,
  rows: z.number(),
  nulls: z.number(),
  distinct: z.number(),
  drifted: z.boolean(),
  quartiles: z.array(z.string()).optional().describe("The 25th, 50th and 75th percentiles of a number."),
});
export type ColumnPoint = z.output<typeof ColumnPoint>;

export const Suggestions = z.object({
  important: z.boolean().describe("An important dataset gets stricter rules too."),
  items: z.array(z.object({ name: z.string(), column: z.string(), because: z.string(), yaml: z.string() })),
  yaml: z.string().describe("All of them, as a contract's `expectations`."),
});
export type Suggestions = z.output<typeof Suggestions>;
