// A stream's checks. Their counts are the open run's, and their statuses come from the alarms, which outlast it.
import { type Finding, resultOf } from "@/lib/engine/verdicts";
import type { Rule } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import { counted, formatCount, formatRate, formatTime } from "@/lib/model/format";
import type { CheckResult } from "@/lib/model/report";
import { statusFromCounts } from "@/lib/model/run-record";
import { type Alarm, advanceAlarm, type Observation, quietAlarm, type Tally } from "@/lib/model/streams/alarm";
import {
  DROP_RATE,
  EVENT_TIME,
  FRESHNESS,
  streamChecksOf,
  streamSettingsOf,
  windowRulesOf,
} from "@/lib/model/streams/plan";
import type { SentWindow } from "@/lib/model/streams/report";
import { describeEstimate } from "@/lib/model/streams/words";
import type { OpenRun, Stream } from "./state";

function byName<Item extends { name: string }>(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.name, item]));
}

function toleranceOf({ tolerate }: Rule): number {
  return tolerate && "share" in tolerate ? tolerate.share : 0;
}

export function alarmsAfter(
  { contract, state }: Stream,
  { counts, remarks }: SentWindow,
  dropLimit: number,
  now: number,
): Alarm[] {
  const [before, tallies, remarked] = [byName(state.alarms), byName(counts.checks), byName(remarks)];
  const advance = (name: string, seen: Observation): Alarm =>
    advanceAlarm(before.get(name) ?? quietAlarm(name), seen, now, streamSettingsOf(contract).windowMs);
  const alarms = windowRulesOf(contract).map((rule) => {
    const { judged = counts.messages, failed = 0 } = tallies.get(rule.name) ?? {};
    return advance(rule.name, { judged, failed, limit: toleranceOf(rule), remark: remarked.get(rule.name) });
  });
  const removed = { judged: counts.messages, failed: counts.dropped + counts.quarantined, limit: dropLimit };
  return [...alarms, advance(DROP_RATE, removed)].filter(({ seen, holdMs }) => seen.judged > 0 || holdMs);
}

function describeShare({ failed, judged }: Tally): string {
  return `${formatCount(failed)} of ${counted(judged, "message")} (${formatRate(failed / Math.max(1, judged))})`;
}

function describeRinging({ seen, ringing }: Alarm, did: string, limit: number): string {
  const over = limit > 0 ? `; the limit is ${formatRate(limit)}` : "";
  return `${describeShare(seen)} ${did} from ${formatTime(ringing?.since ?? 0)}${over}.`;
}

function judgeRule(rule: Rule, alarm: Alarm | undefined, tally: Tally | undefined, mode: "load" | "audit"): Finding {
  const { failed = 0, judged = 0 } = tally ?? {};
  const counts = tally && { passed: Math.max(0, judged - failed), failed };
  const remark = alarm?.ringing?.remark;
  if (remark) return { ...counts, status: remark.status, message: remark.message };
  const limit = toleranceOf(rule);
  const did = rule.test === "unique" ? "repeated a key within a window" : `broke ${rule.name}`;
  const status = statusFromCounts(1, rule.action, mode);
  if (alarm?.ringing && (status === "fail" || limit > 0 || failed === 0))
    return { ...counts, status, message: describeRinging(alarm, did, limit) };
  if (failed === 0)
    return { ...counts, status: "pass", message: rule.test === "unique" ? "No repeats within a window." : undefined };
  const said = `${describeShare({ failed, judged })} ${did}`;
  if (limit > 0) return { ...counts, status: "pass", message: `${said}; ${formatRate(limit)} is tolerated.` };
  return { ...counts, status: "warn", message: `${said}${status === "fail" ? ", but none lately" : ""}.` };
}

function judgeEventTimes(column: string | undefined, tally: Tally | undefined): Finding {
  if (!tally?.judged) return { status: "skipped" };
  if (tally.failed === 0) return { status: "pass" };
  const cure = tally.failed === tally.judged ? "Check the spelling of source.eventTime." : "Their delay is not known.";
  return { status: "warn", message: `${describeShare(tally)} have no time in ${column}. ${cure}` };
}

function judgeStreamCheck(name: string, alarm: Alarm | undefined, run: OpenRun, dropLimit: number): Finding {
  const { messages, dropped, quarantined } = run.counts;
  if (name === FRESHNESS) return { status: run.freshness.status, message: run.freshness.message };
  if (name !== DROP_RATE) {
    const message = `Kafka deleted ${counted(run.missed, "offset")} before a watcher had read them.`;
    return run.missed > 0 ? { status: "warn", message } : { status: "pass" };
  }
  const did = "were dropped or quarantined";
  if (alarm?.ringing) return { status: "fail", message: describeRinging(alarm, did, dropLimit) };
  if (messages === 0) return { status: "skipped" };
  return { status: "pass", message: `${describeShare({ judged: messages, failed: dropped + quarantined })} ${did}.` };
}

/** Counts would be shown as exact wherever a check is, so an estimate is only ever put in words. */
function asEstimate({ status, message }: Finding, sample: number, read: number): Finding {
  const found =
    message?.replace("were dropped", "would be dropped") ?? `None of ${counted(read, "message")} read broke it.`;
  return { status, message: status === "error" ? message : `${describeEstimate(sample)}. ${found}` };
}

export function resultsOf({ contract, state }: Stream, run: OpenRun, dropLimit: number): CheckResult[] {
  const { sample } = streamSettingsOf(contract);
  const { messages } = run.counts;
  const [alarms, tallies] = [byName(state.alarms), byName(run.counts.checks)];
  const labelled = (finding: Finding): Finding => (sample ? asEstimate(finding, sample, messages) : finding);
  const rules = windowRulesOf(contract).map((rule) => {
    const finding = judgeRule(rule, alarms.get(rule.name), tallies.get(rule.name), modeOf(contract));
    return resultOf(rule, messages === 0 && finding.status === "pass" ? { status: "skipped" } : labelled(finding));
  });
  const own = streamChecksOf(contract).map((traits): CheckResult => {
    const finding =
      traits.name === EVENT_TIME
        ? judgeEventTimes(traits.column, tallies.get(EVENT_TIME))
        : judgeStreamCheck(traits.name, alarms.get(traits.name), run, dropLimit);
    return { ...traits, ...(traits.name === DROP_RATE ? labelled(finding) : finding), status: finding.status };
  });
  return [...rules, ...own];
}
