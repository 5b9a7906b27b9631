import * as z from "zod";
import { Duration } from "@/lib/model/contract/values";
import { DatasetName, Label, Text } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { QUARANTINE_STATES } from "@/lib/model/vocabulary";
import { Flag, InEnvironment, IsoTime, Paging, pageOf } from "./common";

export const Id = z.coerce
  .number()
  .int()
  .min(0)
  .max(2 ** 40);
export const Ids = z.array(Id).max(LIMITS.chosenRows);
export const RowState = z.enum(QUARANTINE_STATES);
export const Column = Text.min(1, "is empty");

/** Text, as all values are. A number is taken only where JSON has kept its every digit. */
export const CellValue = z
  .union([Text, z.null(), z.boolean(), z.number()], "must be text or null")
  .refine(
    (value) => typeof value !== "number" || /^-?[\d.]{1,15}$/.test(String(value)),
    "has too many digits for a JSON number. Send it as text",
  )
  .transform((value) => (value === null ? null : String(value)));
const Values = z.record(z.string(), z.string().nullable());
const WantedValues = z.record(Column, CellValue).describe("Each column has exactly this value, after repairs.");

const CRITERIA = {
  state: RowState.optional().describe("Pending unless set. With `ids`, `run`, `batch` or `action`, any."),
  reason: Label.optional(),
  run: Label.optional(),
  origin: Label.optional().describe("A whole origin, or the file's name alone."),
  olderThan: Duration.optional().describe("Like 7d or 12h."),
  newerThan: Duration.optional(),
  assignee: Label.optional().describe("An email address, or `nobody`."),
  repaired: Flag.optional(),
  batch: Label.optional(),
  action: Id.optional().describe("The rows that this action changed."),
};

/** Strict, so that a misspelt key cannot make it match every row. */
export const RowFilter = z.strictObject({
  ...CRITERIA,
  values: WantedValues.optional(),
  ids: Ids.optional(),
  except: Ids.optional(),
});
export type RowFilter = z.output<typeof RowFilter>;
export type RowFilterInput = z.input<typeof RowFilter>;

export const InQueue = InEnvironment.extend({ dataset: DatasetName });
export type InQueue = z.output<typeof InQueue>;

export const Revealing = { reveal: Label.optional().describe("From `POST /quarantine/reveal`.") };

export const Selection = z.strictObject({ ...InQueue.shape, ...Revealing, filter: RowFilter.default({}) });
export type Selection = z.output<typeof Selection>;

const RowPaging = {
  limit: Paging.limit,
  cursor: z
    .string()
    .regex(/^\d{1,15}_\d{1,9}_\d{1,13}$/, "is not the `next` of a page")
    .optional(),
};

export const RowSearch = Selection.extend(RowPaging);
export type RowSearch = z.output<typeof RowSearch>;

const ValuesAsJson = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('must be JSON, like {"currency":"eur"}');
    return z.NEVER;
  }
});

/** A search as a query string. */
export const RowsQuery = InQueue.extend({
  ...CRITERIA,
  values: ValuesAsJson.pipe(WantedValues).optional().describe('JSON, like {"currency":"eur"}.'),
  ...RowPaging,
});
export type RowsQuery = z.output<typeof RowsQuery>;

export const RowView = z.object({
  id: z.number(),
  state: RowState,
  reasons: z.array(z.string()).describe("As its load, or the last release that refused it, found them."),
  origin: z.string().nullable(),
  run: z.string(),
  contract: z.string().nullable().describe("The version of the contract that quarantined it."),
  at: IsoTime,
  values: Values.describe("Text, after repairs. Every masked value is the same placeholder."),
  original: Values.describe("What each repaired column held when it arrived."),
  offending: z.array(z.string()).describe("The columns that the broken checks name."),
  atFault: z.array(z.string()).describe("Those of them that have not been repaired since the checks were made."),
  malformed: z.boolean().describe("It arrived as a line of text. To be released it needs every declared column set."),
  assignee: z.string().nullable(),
  comments: z.number(),
  batch: z.string().nullable(),
});
export type RowView = z.output<typeof RowView>;

export const ShownColumn = z.object({
  name: z.string(),
  masked: z.boolean().describe("Its values here are placeholders."),
  revealed: z.boolean().describe("It has a mask, which a reveal has lifted."),
});
export type ShownColumn = z.output<typeof ShownColumn>;

const AsOf = z.number().describe("Send it with an action, which then keeps to the rows and values that you saw.");

export const Rows = pageOf(RowView).extend({
  columns: z.array(ShownColumn),
  total: z.number().nullable().describe("Null where counting would take long. `POST /quarantine/count` always counts."),
  asOf: AsOf,
});
export type Rows = z.output<typeof Rows>;

export const RowCount = z.object({ rows: z.number(), asOf: AsOf });
export type RowCount = z.output<typeof RowCount>;

export const OneRow = InQueue.extend({ ...Revealing, id: Id });
export type OneRow = z.output<typeof OneRow>;

export const DEEDS = [
  ...(["repaired", "undone", "assigned", "commented", "batched", "refused", "returned", "carried"] as const),
  ...(["released", "superseded", "discarded", "expired"] as const),
] as const;
export type Deed = (typeof DEEDS)[number];

export const RowDetail = RowView.extend({
  columns: z.array(ShownColumn).describe("Its own, and those that the contract declares."),
  owner: z.string().nullable(),
  delivery: z.string().nullable(),
  rules: z.array(
    z.object({
      name: z.string(),
      columns: z.array(z.string()),
      asks: z.string().nullable().describe("Its description, or what the contract says."),
      runbook: z.string().nullable(),
    }),
  ),
  history: z
    .array(
      z.object({
        at: IsoTime,
        by: z.string(),
        did: z.enum(DEEDS),
        text: z.string(),
        note: z.string().nullable().describe("A comment, or the reason for a discard."),
        action: z.number().nullable(),
        changes: z.array(z.object({ column: z.string(), before: z.string().nullable(), after: z.string().nullable() })),
        undoable: z.boolean(),
      }),
    )
    .describe("Oldest first, since it arrived."),
  asOf: AsOf,
});
export type RowDetail = z.output<typeof RowDetail>;

export const GroupsQuery = Selection.extend({
  column: Column.optional().describe("Group by this column, in place of those that each reason names."),
  exact: z.boolean().default(false).describe("Read as many rows as it takes to make every count exact."),
  limit: z.int().min(1).max(100).default(5).describe("Values for each reason and column."),
});
export type GroupsQuery = z.output<typeof GroupsQuery>;

export const Groups = z.object({
  items: z
    .array(
      z.object({
        reason: z.string(),
        rows: z.number(),
        columns: z.array(
          z.object({
            name: z.string(),
            masked: z.boolean().describe("A masked column has no values here."),
            values: z.array(z.object({ value: z.string().nullable(), rows: z.number() })).describe("Commonest first."),
          }),
        ),
      }),
    )
    .describe("Commonest first. A row counts under every reason that it has."),
  exact: z.boolean().describe("When false, read each count as `at least`."),
});
export type Groups = z.output<typeof Groups>;

export const RevealRequest = z.strictObject({
  ...InQueue.shape,
  columns: z.array(Column).min(1, "is empty").max(2000),
  ids: Ids.min(1, "is empty")
    .optional()
    .describe("Only in these rows. It then serves only a filter whose `ids` are among them."),
  reason: Label.describe("For the audit log."),
});
export type RevealRequest = z.output<typeof RevealRequest>;

export const Reveal = z.object({ reveal: z.string().describe("Works for you alone."), expiresAt: IsoTime });
export type Reveal = z.output<typeof Reveal>;
