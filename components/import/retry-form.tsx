"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import type { HintName, TypedHints } from "@/lib/model/import-hints";
import { isoTime } from "@/lib/model/time";
import { ALL_HINTS, HintFields } from "./hint-fields";

interface RetryFormProps {
  file: File;
  needs: HintName[];
  /** Those that it was last sent with, which may be what is wrong. */
  sent: TypedHints;
  onRetry(hints: TypedHints): void;
}

/** Asks for what a file lacks, and sends it again without a new drop. */
export function RetryForm({ file, needs, sent, onRetry }: RetryFormProps): ReactNode {
  const [hints, setHints] = useState(
    needs.includes("at") ? { ...sent, at: isoTime(file.lastModified - (file.lastModified % 1000)) } : sent,
  );
  const isQuarantine = needs.includes("reasons") || Boolean(sent.reasons);
  const names = ALL_HINTS.filter((name) => isQuarantine || needs.includes(name) || sent[name]);
  return (
    <form action={() => onRetry(hints)} className="mt-1 grid gap-3">
      <HintFields names={names} required={needs} hints={hints} onChange={setHints} />
      <div className="flex flex-wrap items-center gap-3">
        <Button type="submit" variant="primary">
          Import
        </Button>
        {needs.includes("at") && (
          <p className="text-xs text-muted">The time shown is when the file was last changed.</p>
        )}
      </div>
    </form>
  );
}
