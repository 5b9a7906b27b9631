import { Merge } from "lucide-react";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { MergesCard } from "@/components/namesakes/merges-card";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PositionPager } from "@/components/ui/position-pager";
import { may } from "@/lib/model/actor";
import { counted } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import { datasetsLink, PAGE_ROWS } from "@/lib/model/listing";
import { MergesQuery } from "@/lib/model/views/namesakes";
import { currentActor, type PageProps, readQuery } from "@/lib/pages/request";
import { listMerges } from "@/lib/services/namesakes/list";

export const metadata: Metadata = { title: "Suggested merges" };

export default async function MergesPage({ searchParams }: PageProps): Promise<ReactNode> {
  const actor = await currentActor();
  const { environment, cursor } = readQuery(MergesQuery, await searchParams);
  const { items, total } = await listMerges(actor, { environment, cursor, limit: PAGE_ROWS });
  const linkTo = (position?: number): string => withQuery("/merges", { environment, cursor: position });
  // The last page empties as its suggestions are settled.
  if (items.length === 0 && total > 0) redirect(linkTo());
  return (
    <>
      <PageHeader
        back={{ href: datasetsLink({ environment }), label: "Datasets" }}
        title="Suggested merges"
        lead="Where two tools seem to name one table differently. Merged, it has one health and one lineage."
      />
      <MergesCard title={counted(total, "suggestion")} merges={items} mayEdit={may(actor, "editor")}>
        <PositionPager cursor={cursor} limit={PAGE_ROWS} total={total} linkTo={linkTo} />
      </MergesCard>
      {total === 0 && (
        <Card>
          <EmptyState icon={Merge} title="Nothing to merge">
            A name that fits several tables gets no suggestion. You can merge any two datasets in a dataset's settings.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
