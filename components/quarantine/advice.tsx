import type { ReactNode } from "react";

/** A sentence from the server, which puts commands between backticks. */
export function Advice({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="font-mono text-xs text-ink">
        {part}
      </code>
    ),
  );
}
