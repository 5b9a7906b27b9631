"use client";

import { ArrowRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { DatasetName } from "@/components/ui/dataset-name";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";
import { datasetApiPath, datasetLink } from "@/lib/model/links";
import type { SuggestedMerge } from "@/lib/model/views/namesakes";

export function MergeRow({ merge, mayEdit }: { merge: SuggestedMerge; mayEdit: boolean }): ReactNode {
  const { environment, from, into, reason } = merge;
  const [merging, dismissing] = [useApi(), useApi()];
  // An import's account is not read again, so the row itself shows what became of it.
  const [outcome, setOutcome] = useState<string>();
  const error = merging.error ?? dismissing.error;

  async function accept(): Promise<void> {
    if (await merging.send("POST", datasetApiPath(into, "/merge"), { environment, from })) setOutcome("Merged");
  }
  async function dismiss(): Promise<void> {
    if (await dismissing.send("POST", "/api/v1/suggested-merges/dismiss", { environment, from, into }))
      setOutcome("Dismissed");
  }

  return (
    <li aria-label={`${from} into ${into}`} className="grid gap-2 border-t px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">
          <p className="flex flex-wrap items-center gap-x-2">
            <DatasetName name={from} href={datasetLink(from, { environment })} />
            <ArrowRight aria-label="into" className="size-3.5 shrink-0 text-muted" />
            <DatasetName name={into} href={datasetLink(into, { environment })} />
          </p>
          <p className="text-muted wrap-anywhere">{reason}</p>
        </div>
        {outcome && (
          <p role="status" className="font-medium">
            {outcome}
          </p>
        )}
        {mayEdit && !outcome && (
          <div className="flex gap-2">
            <Button busy={merging.busy} disabled={dismissing.busy} onClick={accept}>
              Merge
            </Button>
            <Button variant="quiet" busy={dismissing.busy} disabled={merging.busy} onClick={dismiss}>
              Not the same
            </Button>
          </div>
        )}
      </div>
      {error && !outcome && <Notice tone="bad">{error}</Notice>}
    </li>
  );
}
