"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useId, useState } from "react";

/** Copies the text of the element with the id `source`. */
export function CopyButton({ source, className }: { source: string; className: string }): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    const element = document.getElementById(source) as HTMLElement;
    // Browsers offer no clipboard over plain HTTP, so there the text is selected, ready to copy.
    if (!navigator.clipboard) return getSelection()?.selectAllChildren(element);
    await navigator.clipboard.writeText(element.textContent ?? "");
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return (
    <button type="button" onClick={copy} aria-label={copied ? "Copied" : "Copy"} className={className}>
      {copied ? <Check className="size-3.5 text-good" /> : <Copy className="size-3.5" />}
    </button>
  );
}

/** A command, link or token to copy. */
export function Copyable({ text }: { text: string }): ReactNode {
  const id = useId();
  return (
    <div className="flex max-w-full items-start gap-2 rounded-md border bg-sunken py-1.5 pr-1.5 pl-3 text-left">
      <code id={id} className="min-w-0 flex-1 py-0.5 font-mono text-xs whitespace-pre-wrap wrap-anywhere">
        {text}
      </code>
      <CopyButton source={id} className="-m-1 rounded p-1.75 text-muted hover:text-ink" />
    </div>
  );
}
