// Users' text goes only into TextRuns, which take no Markdown. A mention would need an entity, and the card has none.
import { type Letter, layOutWithin, type Mood } from "@/lib/model/alerts/letter";

/** Under Teams' 28 KB even when counted as UTF-16. */
const MOST_BYTES = 13_000;

const COLOURS: Record<Mood, string> = { bad: "Attention", warn: "Warning", good: "Good", neutral: "Accent" };
const BOLD = { weight: "Bolder" };

function run(text: string, style: object = {}): object {
  // A card would work out {{DATE(...)}} and {{TIME(...)}}, so a word joiner parts the braces.
  return { type: "TextRun", text: text.replace(/\{(?=\{)/g, "{\u2060"), ...style };
}

const paragraph = (...inlines: object[]): object => ({ type: "RichTextBlock", inlines });
const open = (url: string): object => ({ type: "Action.OpenUrl", url });

export function teamsPayload(letter: Letter): object {
  return layOutWithin(MOST_BYTES, letter, (words) => ({
    type: "message",
    attachments: [
      {
        contentType: "application/vnd.microsoft.card.adaptive",
        contentUrl: null,
        content: {
          $schema: "http://adaptivecards.io/schemas/adaptive-card.json",
          type: "AdaptiveCard",
          version: "1.4",
          msteams: { width: "Full" },
          body: [
            paragraph(run(words.label, { ...BOLD, size: "Small", color: COLOURS[words.mood] })),
            paragraph(run(words.title, { ...BOLD, size: "Medium" })),
            ...words.sentences.map((sentence) => paragraph(run(sentence))),
            ...words.facts.map(({ name, text }) => paragraph(run(`${name}: `, BOLD), run(text))),
            ...words.lists.flatMap(({ title, items, more }) => [
              paragraph(run(title, BOLD)),
              ...items.map(({ label, text, url }) =>
                paragraph(run(label, { color: "Accent", selectAction: open(url) }), run(` ${text}`)),
              ),
              ...(more ? [paragraph(run(more))] : []),
            ]),
            paragraph(run(words.footer, { size: "Small", isSubtle: true })),
          ],
          actions: [{ ...open(words.link.url), title: words.link.label }],
        },
      },
    ],
  }));
}
