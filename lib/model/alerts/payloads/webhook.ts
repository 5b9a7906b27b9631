import type { Letter } from "@/lib/model/alerts/letter";
import type { MessageKind } from "@/lib/model/alerts/message";
import { isoTime } from "@/lib/model/time";

const OF_NO_INCIDENT: MessageKind[] = ["digest", "proposed", "test", "cutOff", "restored"];

/** In the envelope of the Standard Webhooks specification. A program reads it, so no text is cut or changed. */
export function webhookPayload({ message, team, routedTo, queuedAt, origin }: Letter): object {
  const { kind, title, sentences, firstStep, dashboards = [], sections = [], path, incidentId, dataset } = message;
  return {
    type: OF_NO_INCIDENT.includes(kind) ? `sluice.${kind}` : `incident.${kind}`,
    timestamp: isoTime(queuedAt),
    data: {
      incident: incidentId ?? null,
      dataset: dataset ?? null,
      team,
      routedTo,
      title,
      sentences,
      firstStep: firstStep ?? null,
      dashboards,
      sections: sections.map((section) => ({
        ...section,
        items: section.items.map(({ label, text, path }) => ({ label, text, url: origin + path })),
      })),
      url: origin + path,
    },
  };
}
