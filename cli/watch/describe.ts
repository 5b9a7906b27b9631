import { plain, styled } from "@/cli/terminal";
import type { Contract } from "@/lib/model/contract/schema";
import { counted, formatCount, formatList } from "@/lib/model/format";
import { figuresOf } from "@/lib/model/streams/figures";
import { streamSettingsOf } from "@/lib/model/streams/plan";
import type { SentWindow, WatcherOrders } from "@/lib/model/streams/report";
import { describeEstimate, formatDelay } from "@/lib/model/streams/words";
import { isoTime } from "@/lib/model/time";

/** It holds no message's values. */
export function windowAsJson(
  contract: Contract,
  { at, spans, counts }: SentWindow,
  { failing, broken }: WatcherOrders,
): string {
  const estimated = streamSettingsOf(contract).sample !== undefined;
  return JSON.stringify({
    dataset: contract.dataset,
    at: isoTime(at),
    estimated,
    ...figuresOf(counts),
    spans,
    failing,
    broken,
  });
}

export function describeWindow(
  contract: Contract,
  { at, counts }: SentWindow,
  { failing, broken }: WatcherOrders,
): string {
  const { sample } = streamSettingsOf(contract);
  const { messages, dropped, quarantined, tombstones, failures, delay } = figuresOf(counts);
  const removed = sample ? [] : Object.entries({ dropped, quarantined }).filter(([, count]) => count > 0);
  const volume = [counted(messages, "message"), ...removed.map(([how, count]) => `${formatCount(count)} ${how}`)];
  const parts = [
    [...volume, ...(tombstones > 0 ? [counted(tombstones, "tombstone")] : [])].join(", "),
    formatList(
      failures.map(({ check, failed }) => `${check} ${formatCount(failed)}`),
      4,
    ),
    delay.median !== null && `delay ${formatDelay(delay.median)}, p99 ${formatDelay(delay.p99)}`,
    sample && describeEstimate(sample).toLowerCase(),
  ];
  return [
    plain(`${isoTime(at)}  ${contract.dataset}  ${parts.filter(Boolean).join("; ")}`),
    failing.length > 0 && styled("red", plain(`FAIL ${formatList(failing)}`)),
    broken.length > 0 && styled("magenta", plain(`ERROR ${formatList(broken)}`)),
  ]
    .filter(Boolean)
    .join("  ");
}
