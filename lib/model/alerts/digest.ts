import { counted, formatList } from "@/lib/model/format";
import { sameTeam } from "@/lib/model/names";
import type { Message, MessageSection } from "./message";

const LISTED = 20;

const TOPICS = {
  flagged: { title: "Flagged by monitors", sum: (count: number) => `${counted(count, "dataset")} flagged` },
  ageing: { title: "Ageing in quarantine", sum: (count: number) => `${counted(count, "quarantine queue")} ageing` },
  followUp: { title: "Follow-ups due", sum: (count: number) => `${counted(count, "follow-up")} due` },
};

export type DigestItem = MessageSection["items"][number] & { topic: keyof typeof TOPICS; owner: string | null };

/** Within a topic, `items` come most pressing first. `recipient` is null when nobody will get it. */
export function digestOf(recipient: string | null, items: DigestItem[]): Message {
  const whose = (owner: string | null): string => {
    if (owner === null) return " It has no owner.";
    return recipient !== null && sameTeam(owner, recipient) ? "" : ` Owned by ${owner}.`;
  };
  const topics = Object.entries(TOPICS)
    .map(([topic, words]) => ({ ...words, found: items.filter((item) => item.topic === topic) }))
    .filter(({ found }) => found.length > 0);
  return {
    kind: "digest",
    title: `Today: ${formatList(topics.map(({ sum, found }) => sum(found.length)))}`,
    sentences: ["These need a look, though they page nobody."],
    sections: topics.map(({ title, found }) => ({
      title,
      items: found.slice(0, LISTED).map(({ label, text, path, owner }) => ({ label, text: text + whose(owner), path })),
      more: Math.max(0, found.length - LISTED),
    })),
    path: "/",
  };
}
