import * as z from "zod";
import { Comparison } from "./comparison";
import { Count, DatasetName, Environment, eventTime, Label, Text } from "./fields";
import type { Ledger } from "./ledger";
import { LIMITS } from "./limits";
import { isConsumerKey } from "./names";
import { ACTIONS, type Action, CONSUMER_TYPES, KINDS, STATUSES, type Status } from "./vocabulary";

// Optional fields are nullish because Python writes None for them. Unknown keys are refused: a misspelt
// `stopped` must not turn a stopped load green.

const Id = z.union([Label, z.int().transform(String)], "must be text or a whole number");

const Rows = z
  .strictObject({
    received: Count.nullish(),
    accepted: Count.nullish(),
    dropped: Count.nullish(),
    quarantined: Count.nullish(),
  })
  .transform((rows, context): Ledger => {
    const dropped = rows.dropped ?? 0;
    const quarantined = rows.quarantined ?? 0;
    const countsRemoved = rows.dropped != null || rows.quarantined != null;
    const totals = Number(rows.received != null) + Number(rows.accepted != null);
    if (totals + Number(countsRemoved) < 2) {
      context.addIssue("needs two of received, accepted and the rows removed. For a plain row count, use `written`");
      return z.NEVER;
    }
    const accepted = rows.accepted ?? Math.max(0, (rows.received ?? 0) - dropped - quarantined);
    const sum = accepted + dropped + quarantined;
    if (rows.received != null && rows.received !== sum) {
      context.addIssue(
        `the ledger does not add up: received is ${rows.received}, but accepted + dropped + quarantined is ${sum}`,
      );
    }
    return { received: sum, accepted, dropped, quarantined };
  });

const Check = z.strictObject({
  name: Label,
  kind: z.enum(KINDS).nullish(),
  action: z.enum(ACTIONS).nullish(),
  status: z.enum(STATUSES).nullish(),
  passed: Count.nullish(),
  failed: Count.nullish(),
  column: Label.nullish(),
  description: Text.nullish(),
  message: Text.nullish(),
  build: Label.nullish(),
  comparison: Comparison.nullish(),
});

const QuarantinedRow = z.strictObject({
  reasons: z.array(Label).min(1, "needs at least one reason"),
  origin: Label.nullish(),
  values: z.record(z.string(), z.unknown()).nullish(),
  inTarget: z.boolean().nullish(),
});

const Consumer = z.strictObject({
  name: Label,
  type: z.enum(CONSUMER_TYPES).nullish(),
  owner: Label.nullish(),
  contact: Label.nullish(),
  url: z.url({ protocol: /^https?$/ }).nullish(),
});

export const RunRecord = z
  .strictObject({
    dataset: DatasetName.refine((name) => !isConsumerKey(name), "names a consumer"),
    id: Id,
    at: eventTime("refuse"),
    environment: Environment.nullish(),
    mode: z.enum(["load", "audit"]).nullish(),
    pipeline: Label.nullish(),
    update: Id.nullish(),
    flow: Label.nullish(),
    delivery: Id.nullish(),
    contract: Id.nullish(),
    part: Id.nullish(),
    rows: Rows.nullish(),
    written: Count.nullish(),
    total: Count.nullish(),
    dataVersion: Id.nullish(),
    stopped: z.boolean().nullish(),
    checks: z.array(Check).max(LIMITS.checksPerRun).nullish(),
    quarantine: z.array(QuarantinedRow).nullish(),
    owner: Label.nullish(),
    inputs: z.array(DatasetName).nullish(),
    consumers: z.array(Consumer).nullish(),
  })
  .check(({ value: record, issues }) => {
    const refuse = (path: PropertyKey[], message: string): void => {
      issues.push({ code: "custom", input: record, path, message });
    };
    const names = new Set<string>();
    record.checks?.forEach((check, index) => {
      if (check.status == null && check.failed == null) refuse(["checks", index], "needs a status or a failed count");
      if (names.has(check.name)) refuse(["checks", index], `the run has two checks named "${check.name}"`);
      names.add(check.name);
    });
    const sent = record.quarantine?.length ?? 0;
    if (record.rows && !record.stopped && sent > record.rows.quarantined) {
      refuse(["quarantine"], `holds ${sent} rows, but rows.quarantined is ${record.rows.quarantined}`);
    }
    const removed = record.rows ? record.rows.received - record.rows.accepted : sent;
    if (record.mode === "audit" && (removed > 0 || record.stopped)) {
      refuse(["mode"], "an audit removes and stops nothing. Use mode: load");
    }
  });

export type RunRecordInput = z.input<typeof RunRecord>;
export type RunRecord = z.output<typeof RunRecord>;

/** In a load the other actions dealt with the broken rows. In an audit those rows are still in the table. */
export function statusFromCounts(failed: number, action: Action, mode: "load" | "audit"): Status {
  if (failed === 0) return "pass";
  if (action === "warn") return "warn";
  return action === "fail" || mode === "audit" ? "fail" : "warn";
}
