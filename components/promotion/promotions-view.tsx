import { ArrowBigUpDash } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { DatasetName } from "@/components/ui/dataset-name";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { TimePager } from "@/components/ui/pager";
import { Segmented } from "@/components/ui/tabs";
import { datasetLink, type Query, withQuery } from "@/lib/model/links";
import { describeEffect } from "@/lib/model/promotion/words";
import type { Page } from "@/lib/model/views/common";
import type { PromotionsQuery, PromotionView } from "@/lib/model/views/promotions";
import { PromotionBadge } from "./proposal";

function waitsFor({ state, mayDecide, owner, inContract }: PromotionView): string | undefined {
  if (state === "proposed") return `Waits for ${mayDecide ? "your decision" : (owner ?? "an admin")}`;
  return state === "approved" ? `Waits for the change ${inContract ? "to be committed" : "in its tool"}` : undefined;
}

function Row({ promotion, environment }: { promotion: PromotionView; environment: string | undefined }): ReactNode {
  const { dataset, check, action, state, reason, proposed, evidence, outcome } = promotion;
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2 px-4 py-3">
      <div className="grid min-w-0 flex-1 basis-96 gap-0.5 wrap-anywhere">
        <p>
          <Link href={`${datasetLink(dataset, { environment, check })}#promotion`} className="link font-medium">
            {check} to {action}
          </Link>{" "}
          <span className="text-muted">on</span>{" "}
          <DatasetName name={dataset} href={datasetLink(dataset, { environment })} />
        </p>
        <p className="line-clamp-2">{reason}</p>
        <p className="text-xs text-muted">
          {describeEffect(evidence, action)} Proposed by {proposed.by} <Ago time={proposed.at} />.
        </p>
      </div>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 sm:max-w-64 sm:flex-col sm:items-end sm:text-right">
        <PromotionBadge state={state} />
        <p className="text-xs text-muted wrap-anywhere">{waitsFor(promotion) ?? outcome}</p>
      </div>
    </li>
  );
}

export function PromotionsView({ page, query }: { page: Page<PromotionView>; query: PromotionsQuery }): ReactNode {
  const { environment, dataset, check, show, cursor } = query;
  const here = (changes: Query): string =>
    withQuery("/promotions", { environment, dataset, check, show: show === "all" && show, ...changes });
  const choices = [
    { label: "Open", href: here({ show: undefined }), current: show === "open" },
    { label: "All", href: here({ show: "all" }), current: show === "all" },
  ];
  return (
    <>
      <PageHeader
        title="Promotions"
        lead="Proposals to move a check from warn to quarantine, drop or fail."
        actions={<Segmented label="Which proposals" choices={choices} />}
      />
      <Card flush>
        {page.items.length === 0 && (
          <EmptyState icon={ArrowBigUpDash} title={show === "open" ? "No open proposals" : "No proposals"}>
            Open a check that warns, on its dataset's page. It shows what a stronger action would have done, and anyone
            can propose one.
          </EmptyState>
        )}
        <ul className="divide-y">
          {page.items.map((promotion) => (
            <Row key={promotion.id} promotion={promotion} environment={environment} />
          ))}
        </ul>
        <TimePager
          newest={cursor > 0 ? here({}) : undefined}
          older={page.next ? here({ cursor: page.next }) : undefined}
        />
      </Card>
    </>
  );
}
