import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copyable";
import type { Recipe } from "@/lib/model/integrations/integration";

/** Text in which backticks mark code. */
export function Worded({ text }: { text: string }): ReactNode {
  return Array.from(text.matchAll(/`([^`]+)`|[^`]+/g), ({ 0: piece, 1: code, index }) =>
    code ? (
      <code key={index} className="font-mono text-xs text-ink">
        {code}
      </code>
    ) : (
      piece
    ),
  );
}

/** Long lines scroll, since wrapping would misshow Python's indentation. */
export function RecipeLines({
  recipe: { id, title, language, lines, tested },
  url,
}: {
  recipe: Recipe;
  url: string;
}): ReactNode {
  return (
    <section className="grid min-w-0 gap-1.5">
      <div className="min-w-0 overflow-clip rounded-md border">
        <header className="flex items-center gap-3 border-b py-1.5 pr-1.5 pl-3">
          <h3 id={`title-${id}`} className="flex-1 font-medium">
            <Worded text={title} />
          </h3>
          <span className="shrink-0 text-xs text-muted">{language === "sh" ? "Shell script" : "Python"}</span>
          <CopyButton source={`lines-${id}`} className="icon-button" />
        </header>
        <section
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
          tabIndex={0}
          aria-labelledby={`title-${id}`}
          className="overflow-x-auto bg-sunken p-3 -outline-offset-2"
        >
          <pre id={`lines-${id}`} className="w-max font-mono text-xs leading-5">
            {lines(url)}
          </pre>
        </section>
      </div>
      <p className="text-xs text-muted">
        <Worded text={tested} />
      </p>
    </section>
  );
}
