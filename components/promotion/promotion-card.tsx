import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import { whoDecidesFor } from "@/lib/model/ownership";
import { describeCaveats, describeHistory, describeOverLimit } from "@/lib/model/promotion/words";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { Evidence, PromotionDetail, PromotionView } from "@/lib/model/views/promotions";
import { ApplyDiff, ContractDiff } from "./contract-diff";
import { EffectsTable } from "./effects-table";
import { DecideForm, ProposeForm } from "./forms";
import { Proposal } from "./proposal";

interface PromotionCardProps {
  dataset: DatasetView;
  check: string;
  /** Undefined once the check no longer only warns. */
  evidence: Evidence | undefined;
  open: PromotionDetail | undefined;
  closed: PromotionView[];
}

/** So that what is recorded is what the page shows. */
function rangeOf({ range: { preset, from, to } }: Evidence): Record<string, string> {
  return preset ? { range: preset } : { from, to };
}

function nextStep({ state, inContract, action, owner }: PromotionDetail): string {
  if (state === "proposed") return `It waits for ${whoDecidesFor(owner)}.`;
  return inContract
    ? "The check only warns until this change is in the contract's file, and has run."
    : `This rule is another tool's, so give it the action ${action} there. The first run that reports it closes this.`;
}

function OpenProposal({ dataset, check, evidence, open }: PromotionCardProps & { open: PromotionDetail }): ReactNode {
  const { id, state, action, edit, mayDecide, mayWithdraw } = open;
  const shown = evidence ?? open.evidence;
  const path = (verb: string): string => withQuery(`/api/v1/promotions/${id}/${verb}`, rangeOf(shown));
  return (
    <div className="grid grid-cols-1 gap-3 border-t p-4">
      <div className="flex flex-wrap items-start gap-3">
        <Proposal promotion={open} />
        <div className="flex gap-2">
          {mayWithdraw && !mayDecide && (
            <ConfirmButton label="Withdraw" question="Withdraw this promotion?" method="POST" path={path("withdraw")}>
              The check goes on warning, and anyone can propose again.
            </ConfirmButton>
          )}
          {mayDecide && <DecideForm verb="Reject" path={path("reject")} {...{ check, action }} evidence={shown} />}
          {mayDecide && <DecideForm verb="Approve" path={path("approve")} {...{ check, action }} evidence={shown} />}
        </div>
      </div>
      {!mayDecide && <p>{nextStep(open)}</p>}
      {edit && <ContractDiff edit={edit} />}
      {edit?.diff && state === "approved" && <ApplyDiff dataset={dataset} />}
    </div>
  );
}

export function PromotionCard(props: PromotionCardProps): ReactNode {
  const { dataset, check, evidence, open, closed } = props;
  const path = datasetApiPath(dataset.key, `/checks/${encodeURIComponent(check)}/promotions`);
  const overLimit = evidence && describeOverLimit(evidence);
  const caveats = evidence ? describeCaveats(evidence) : [];
  return (
    <Card
      flush
      title="Promotion"
      hint={evidence && "It only warns. This is what a stronger action would have done."}
      actions={
        evidence &&
        !open && (
          <ProposeForm
            path={withQuery(path, { environment: dataset.environment, ...rangeOf(evidence) })}
            decider={whoDecidesFor(dataset.owner)}
            {...{ check, evidence }}
          />
        )
      }
    >
      {evidence && <p className="px-4 pb-3">{describeHistory(evidence)}</p>}
      {evidence && evidence.loads + evidence.audits > 0 && <EffectsTable evidence={evidence} />}
      {overLimit && <p className="border-t px-4 py-2 text-warn">{overLimit}</p>}
      {caveats.length > 0 && <p className="border-t px-4 py-2 text-xs text-muted">{caveats.join(" ")}</p>}
      {open && <OpenProposal {...props} open={open} />}
      {closed.map((promotion) => (
        <div key={promotion.id} className="flex border-t p-4">
          <Proposal promotion={promotion} />
        </div>
      ))}
    </Card>
  );
}
