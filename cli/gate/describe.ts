import { plain, styled, wrapped } from "@/cli/terminal";
import { counted, formatCount } from "@/lib/model/format";
import { CONCERN_WORDS } from "@/lib/model/gate/terms";
import { describeUnmonitored, describeWaiver, shortenPath } from "@/lib/model/gate/words";
import type { GateReason, GateView } from "@/lib/model/views/gate";

const HEADINGS = { open: ["green", "Open"], closed: ["red", "Closed"], unknown: ["yellow", "Unknown"] } as const;

function indented(text: string | null | undefined, margin: number): string[] {
  if (!text) return [];
  return wrapped(plain(text.replace(/\s+/g, " ")), margin).map((line) => " ".repeat(margin) + line);
}

function describeReason({ type, dataset, owner, because, path, hops }: GateReason): string[] {
  const steps = shortenPath({ path, hops }).map((step) =>
    typeof step === "number" ? `(${formatCount(step)} more)` : step,
  );
  return [
    ...indented(`${dataset}${owner ? ` (${owner})` : ""} ${CONCERN_WORDS[type]}. ${because ?? ""}`.trim(), 2),
    ...indented(path.length > 1 ? steps.join(" > ") : undefined, 4),
  ];
}

export function describeGate(answer: GateView, inputs: boolean): string {
  const { dataset, state, reasons, moreReasons, notes, moreNotes, upstream } = answer;
  const [colour, word] = HEADINGS[state];
  const more = (count: number): string[] => indented(count > 0 ? `And ${formatCount(count)} more.` : undefined, 2);
  const listed = [
    ...notes.flatMap((note) => [...describeReason(note), ...indented(describeWaiver(note), 4)]),
    ...more(moreNotes),
    ...indented(upstream.unmonitored > 0 ? describeUnmonitored(upstream) : undefined, 2),
    ...indented(inputs && upstream.datasets === 0 ? "No lineage says what it reads." : undefined, 2),
  ];
  const extent = upstream.datasets > 0 ? ` (${counted(upstream.datasets, "dataset")} upstream)` : "";
  return [
    `${styled([colour, "bold"], word)}: ${inputs ? "the inputs of " : ""}${plain(dataset)}${extent}`,
    ...reasons.flatMap(describeReason),
    ...more(moreReasons),
    ...(listed.length > 0 ? ["Not holding the gate:", ...listed] : []),
  ].join("\n");
}
