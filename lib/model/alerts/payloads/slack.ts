// Users' text goes only into rich text, in which Slack parses no markup, mention or link.
import { type Letter, layOutWithin, type Mood, type Words } from "@/lib/model/alerts/letter";

/** Slack refuses blocks of more than about 13,000 characters in all. */
const MOST_BYTES = 12_000;

const EMOJI: Record<Mood, string> = {
  bad: "red_circle",
  warn: "warning",
  good: "white_check_mark",
  neutral: "information_source",
};

const plain = (text: string): object => ({ type: "text", text });
const bold = (text: string): object => ({ type: "text", text, style: { bold: true } });
const link = (text: string, url: string): object => ({ type: "link", text, url });
const line = (...elements: object[]): object => ({ type: "rich_text_section", elements });
const block = (...elements: object[]): object => ({ type: "rich_text", elements });

function listBlock({ title, items, more }: Words["lists"][number]): object {
  const lines = items.map(({ label, text, url }) => line(link(label, url), plain(` ${text}`)));
  if (more) lines.push(line(plain(more)));
  return block(line(bold(title)), { type: "rich_text_list", style: "bullet", elements: lines });
}

export function slackPayload(letter: Letter): object {
  return layOutWithin(MOST_BYTES, letter, (words) => ({
    // What notifications show. It is the one field that Slack parses.
    text: words.title.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      block(line({ type: "emoji", name: EMOJI[words.mood] }, plain(" "), bold(words.title))),
      ...words.sentences.map((sentence) => block(line(plain(sentence)))),
      ...words.facts.map(({ name, text }) => block(line(bold(`${name}: `), plain(text)))),
      ...words.lists.map(listBlock),
      block(line(link(words.link.label, words.link.url), plain(` · ${words.label} · ${words.footer}`))),
    ],
  }));
}
