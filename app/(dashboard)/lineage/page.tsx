import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LineageView } from "@/components/lineage/lineage-view";
import { StartsView } from "@/components/lineage/starts-view";
import { may } from "@/lib/model/actor";
import { LineagePageQuery } from "@/lib/model/views/lineage";
import { currentActor, orNotFound, type PageProps, readQuery } from "@/lib/pages/request";
import { drawLineage } from "@/lib/services/lineage/draw";
import { readImpact } from "@/lib/services/lineage/impact";
import { listStarts } from "@/lib/services/lineage/starts";
import { traceColumn } from "@/lib/services/lineage/trace";

export const metadata: Metadata = { title: "Lineage" };

export default async function LineagePage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const query = { ...readQuery(LineagePageQuery, await searchParams), limit: 25 };
  if (!query.dataset) return <StartsView starts={await listStarts(actor, query)} query={query} />;
  const input = { ...query, name: query.dataset };
  const [impact, graph, trace] = await orNotFound(
    Promise.all([
      readImpact(actor, input),
      drawLineage(actor, input),
      query.column ? traceColumn(actor, { ...input, column: query.column }) : undefined,
    ]),
  );
  return <LineageView impact={impact} graph={graph} trace={trace} query={query} canEdit={may(actor, "editor")} />;
}
