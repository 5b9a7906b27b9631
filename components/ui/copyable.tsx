"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

/** A command, link or token to copy. */
export function Copyable({ text }: { text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  const code = useRef<HTMLElement>(null);

  async function copy(): Promise<void> {
    // Browsers offer no clipboard over plain HTTP, so there the text is selected, ready to copy.
    if (!navigator.clipboard) return getSelection()?.selectAllChildren(code.current as Node);
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return (
    <div className="flex max-w-full items-start gap-2 rounded-md border bg-sunken py-1.5 pr-1.5 pl-3 text-left">
      <code ref={code} className="min-w-0 flex-1 py-0.5 font-mono text-xs whitespace-pre-wrap wrap-anywhere">
        {text}
      </code>
      <button
        type="button"
        onClick={copy}
        aria-label={copied ? "Copied" : "Copy"}
        className="rounded p-0.75 text-muted hover:text-ink"
      >
        {copied ? <Check className="size-3.5 text-good" /> : <Copy className="size-3.5" />}
      </button>
    </div>
  );
}
