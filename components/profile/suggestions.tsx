import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Copyable, CopyButton } from "@/components/ui/copyable";
import { counted } from "@/lib/model/format";
import type { Suggestions } from "@/lib/model/views/profiles";

const SHOWN = 12;

function RuleList({ items }: Pick<Suggestions, "items">): ReactNode {
  return (
    <ul>
      {items.map(({ name, because, yaml }, index) => (
        <li key={name} className="flex items-start gap-3 border-t py-2 pr-3 pl-4">
          <div className="grid min-w-0 flex-1 items-baseline gap-x-6 wrap-anywhere lg:grid-cols-[minmax(0,5fr)_minmax(0,2fr)]">
            <code id={`rule-${index}`} className="font-mono text-xs">
              {yaml}
            </code>
            <span className="text-muted">{because}</span>
          </div>
          <CopyButton source={`rule-${index}`} className="rounded p-0.75 text-muted hover:text-ink" />
        </li>
      ))}
    </ul>
  );
}

export function SuggestedRules({ suggestions: { items, yaml, important } }: { suggestions: Suggestions }): ReactNode {
  const stricter = important
    ? "The dataset is important, so stricter ones are included."
    : "An important dataset gets stricter ones too.";
  if (items.length === 0)
    return (
      <Card title="Suggested rules">
        <p className="text-muted">This profile shows no rule that the contract lacks.</p>
      </Card>
    );
  return (
    <Card
      flush
      title="Suggested rules"
      hint={`This data keeps them, and they only warn. Add them under the contract's expectations. ${stricter}`}
    >
      <RuleList items={items.slice(0, SHOWN)} />
      <details className="border-t">
        <summary className="px-4 py-2 text-muted">
          {items.length > 1 ? `All ${counted(items.length, "rule")}` : "The rule"} as YAML
        </summary>
        <div className="px-4 pb-4">
          <Copyable text={yaml} />
        </div>
      </details>
    </Card>
  );
}
