import { formatCount, formatTime } from "@/lib/model/format";
import { sameTeam } from "@/lib/model/names";
import type { Message, MessageKind } from "./message";

/** A message on its way through one channel. */
export interface Letter {
  /** The same on every attempt. */
  id: string;
  /** The same for all of an incident's messages through this channel. */
  thread: string;
  message: Message;
  team: string | null;
  routedTo: string | null;
  queuedAt: number;
  /** What its links start with. */
  origin: string;
}

export type Mood = "bad" | "warn" | "good" | "neutral";

export const KIND_WORDS: Record<MessageKind, { label: string; mood: Mood }> = {
  opened: { label: "New incident", mood: "bad" },
  worsened: { label: "New failure", mood: "bad" },
  reminder: { label: "Reminder", mood: "bad" },
  affected: { label: "Affected", mood: "warn" },
  acknowledged: { label: "Acknowledged", mood: "neutral" },
  resolved: { label: "Resolved", mood: "good" },
  digest: { label: "Daily digest", mood: "neutral" },
  proposed: { label: "Proposal", mood: "neutral" },
  test: { label: "Test", mood: "neutral" },
  cutOff: { label: "No results", mood: "bad" },
  restored: { label: "Results again", mood: "good" },
};

/** A letter's words, cut to length and not yet escaped. Every channel lays out the same ones. */
export interface Words {
  label: string;
  mood: Mood;
  title: string;
  sentences: string[];
  /** The first step, and what is affected. */
  facts: { name: string; text: string }[];
  lists: { title: string; items: { label: string; text: string; url: string }[]; more?: string }[];
  link: { label: string; url: string };
  footer: string;
}

// Control characters, and the marks that reverse the direction of text.
const UNPRINTABLE = /[^\P{Cc}\n]|[\u202A-\u202E\u2066-\u2069]/gu;

export function clip(text: string, most: number): string {
  const clean = text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, " ").trim();
  return clean.length <= most ? clean : `${clean.slice(0, most - 1).replace(/\p{Cs}$/u, "")}…`;
}

export function oneLine(text: string, most: number): string {
  return clip(text.replace(/\s+/g, " "), most);
}

function andMore(count: number): string | undefined {
  return count > 0 ? `and ${formatCount(count)} more` : undefined;
}

function audienceOf({ team, routedTo }: Letter): string {
  const recipient = oneLine(routedTo ?? "", 100);
  if (team === null) return `Sent to ${recipient}, the fallback team, for want of an owner`;
  if (sameTeam(team, routedTo ?? team)) return `For ${oneLine(team, 100)}`;
  return `For ${oneLine(team, 100)}, which has no channel for it, so sent to ${recipient}`;
}

/** `share` is how much of the usual room it may take. */
export function wordsOf(letter: Letter, share = 1): Words {
  const { message, origin } = letter;
  const { dashboards = [], sections = [], firstStep = "" } = message;
  const room = (usual: number, least: number): number => Math.max(least, Math.floor(usual * share));
  const sentences = message.sentences.slice(0, room(20, 2)).map((sentence) => clip(sentence, room(2000, 200)));
  const named = dashboards.slice(0, room(10, 2)).map((name) => oneLine(name, 100));
  const facts = [
    { name: "First step", text: clip(firstStep, room(2000, 300)) },
    { name: "Affected", text: [named.join(", "), andMore(dashboards.length - named.length) ?? ""].join(" ").trim() },
  ];
  return {
    ...KIND_WORDS[message.kind],
    title: oneLine(message.title, 250),
    sentences: [...sentences, andMore(message.sentences.length - sentences.length) ?? ""].filter(Boolean),
    facts: facts.filter(({ text }) => text),
    lists: sections.map(({ title, items, more }) => {
      const shown = items.slice(0, room(items.length, 0));
      return {
        title,
        items: shown.map(({ label, text, path }) => ({
          label: oneLine(label, 200),
          text: oneLine(text, 400),
          url: origin + path,
        })),
        more: andMore(more + items.length - shown.length),
      };
    }),
    link: { label: message.incidentId === undefined ? "Open Sluice" : "Open the incident", url: origin + message.path },
    footer: `${audienceOf(letter)} · ${formatTime(letter.queuedAt)}`,
  };
}

/** Lays a letter out with ever fewer words until its JSON fits. */
export function layOutWithin<Payload>(bytes: number, letter: Letter, layOut: (words: Words) => Payload): Payload {
  for (let share = 1; ; share *= 0.8) {
    const payload = layOut(wordsOf(letter, share));
    if (share < 0.02 || new TextEncoder().encode(JSON.stringify(payload)).length <= bytes) return payload;
  }
}
