import { type Letter, oneLine, wordsOf } from "@/lib/model/alerts/letter";
import { isoTime } from "@/lib/model/time";

export const PAGERDUTY_ENDPOINTS = {
  us: "https://events.pagerduty.com/v2/enqueue",
  eu: "https://events.eu.pagerduty.com/v2/enqueue",
};

/** The Events API v2 events for a letter, in order. A test resolves its own alert. */
export function pagerDutyEvents(letter: Letter, routingKey: string): object[] {
  const { kind, dataset } = letter.message;
  const event = (action: string): object => ({
    routing_key: routingKey,
    dedup_key: letter.thread,
    event_action: action,
  });
  if (kind === "acknowledged") return [event("acknowledge")];
  if (kind === "resolved") return [event("resolve")];
  const { title, sentences, facts, link, footer } = wordsOf(letter);
  const trigger = {
    ...event("trigger"),
    payload: {
      summary: title,
      source: oneLine(dataset ?? "Sluice", 255),
      severity: kind === "test" ? "info" : "error",
      timestamp: isoTime(letter.queuedAt),
      custom_details: {
        "What broke": sentences.join("\n"),
        ...Object.fromEntries(facts.map(({ name, text }) => [name, text])),
        Team: footer,
      },
    },
    client: "Sluice",
    client_url: link.url,
    links: [{ href: link.url, text: link.label }],
  };
  return kind === "test" ? [trigger, event("resolve")] : [trigger];
}
