import type { ReactNode } from "react";
import { PromotionCard } from "@/components/promotion/promotion-card";
import { isSluiceError } from "@/lib/model/errors";
import { isOpen } from "@/lib/model/promotion/terms";
import { readForecast } from "@/lib/services/promotions/forecast";
import { listPromotions } from "@/lib/services/promotions/list";
import { readPromotion } from "@/lib/services/promotions/read";
import type { TabProps } from "./tab-props";

const PROPOSALS_SHOWN = 4;

export async function PromotionSection({ actor, dataset, query }: TabProps): Promise<ReactNode> {
  const { name, environment } = dataset;
  const check = dataset.checks.find((each) => each.name === query.check);
  if (!check) return null;
  const asked = { environment, check: check.name };
  const { items } = await listPromotions(actor, {
    ...asked,
    dataset: name,
    show: "all",
    cursor: 0,
    limit: PROPOSALS_SHOWN,
  });
  const evidence =
    check.action === "warn"
      ? await readForecast(actor, { ...query, ...asked, name }).catch((error: unknown) => {
          // The contract may have a stronger action than the last run had.
          if (!isSluiceError(error) || error.code !== "conflict") throw error;
          return undefined;
        })
      : undefined;
  if (!evidence && items.length === 0) return null;
  const open = items.find(({ state }) => isOpen(state));
  return (
    <div id="promotion" className="min-w-0 scroll-mt-16">
      <PromotionCard
        {...{ dataset, evidence }}
        check={check.name}
        open={open && (await readPromotion(actor, open))}
        closed={items.filter((promotion) => promotion !== open)}
      />
    </div>
  );
}
