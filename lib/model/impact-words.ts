import { counted, formatCount, formatList } from "./format";
import type { Reach } from "./reach";
import type { Impact, OwnerToTell } from "./views/lineage";

const OWNERS_IN_MESSAGE = 30;

/** "3 consumers and 8 datasets". Empty when there are none. */
export function describeReach({ consumers, datasets }: Reach): string {
  const parts = [consumers > 0 && counted(consumers, "consumer"), datasets > 0 && counted(datasets, "dataset")];
  return parts.filter(Boolean).join(" and ");
}

export function describeImpact({ subject, totals, upstream }: Impact): string {
  const sources = counted(upstream.datasets, "dataset");
  const nearest = upstream.nearestUnhealthy[0]?.name;
  const example = upstream.unhealthy > 1 ? `the nearest is ${nearest}` : nearest;
  const trouble = upstream.unhealthy > 0 ? `, ${formatCount(upstream.unhealthy)} of them unhealthy (${example})` : "";
  const before = upstream.datasets > 0 ? `It draws on ${sources}${trouble}.` : "";
  if (subject.type !== "dataset") return before || "It reads no known dataset.";
  const reach = describeReach(totals);
  return `${reach ? `It reaches ${reach}.` : "Nothing known is downstream."} ${before}`.trim();
}

function lineFor({ owner, contacts, consumers, datasets, examples }: OwnerToTell): string {
  const rest = consumers + datasets - examples.length;
  const names = formatList(rest > 0 ? [...examples, `${formatCount(rest)} more`] : examples, Infinity);
  return `- ${owner ?? "No owner"}${contacts.length > 0 ? ` (${formatList(contacts)})` : ""}: ${names}`;
}

/** Plain text to paste into a chat. */
export function impactMessage({ subject, totals, owners }: Impact): string {
  const rest = owners.length - OWNERS_IN_MESSAGE;
  return [
    `${subject.name} is ${subject.health}. ${subject.because ?? ""}`.trim(),
    `Downstream: ${describeReach(totals)}.`,
    ...owners.slice(0, OWNERS_IN_MESSAGE).map(lineFor),
    ...(rest > 0 ? [`- and ${counted(rest, "more owner")}`] : []),
  ].join("\n");
}
