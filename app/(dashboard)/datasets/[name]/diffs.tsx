import type { ReactNode } from "react";
import { DiffsCard } from "@/components/diffs/diff-list";
import { listDiffs } from "@/lib/services/diffs/list";
import type { TabProps } from "./tab-props";

export async function DiffsSection({ actor, dataset, query }: TabProps): Promise<ReactNode> {
  const page = await listDiffs(actor, { environment: dataset.environment, dataset: dataset.name, limit: 3, cursor: 0 });
  return page.items.length > 0 ? (
    <DiffsCard page={page} dataset={dataset.name} environment={query.environment} />
  ) : null;
}
