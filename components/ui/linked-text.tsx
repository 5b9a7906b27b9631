import type { ReactNode } from "react";

/** Punctuation at the end belongs to the sentence. */
const WEB_ADDRESS = /\b(https?:\/\/[^\s<>"]*[^\s<>".,;:!?')\]])/i;

/** What someone wrote, as text, in which web addresses can be followed. */
export function LinkedText({ text }: { text: string }): ReactNode {
  return text.split(WEB_ADDRESS).map((part, position) =>
    position % 2 === 0 ? (
      part
    ) : (
      <a key={position} href={part} target="_blank" rel="noreferrer" className="link underline">
        {part}
      </a>
    ),
  );
}
