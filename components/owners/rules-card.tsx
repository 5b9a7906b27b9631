import { FolderTree } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/lib/model/format";
import type { OwnersView } from "@/lib/model/views/owners";
import { RuleDialog } from "./dialogs";

export function RulesCard({ owners, canEdit }: { owners: OwnersView; canEdit: boolean }): ReactNode {
  const { rules, unapplied, unowned } = owners;
  const options = { teams: owners.teams.map(({ name }) => name), schemas: unowned.schemas.map(({ schema }) => schema) };
  const [largest] = unowned.schemas;
  return (
    <Card
      flush
      title="Owner rules"
      hint="For datasets with no stated owner, now and later."
      actions={canEdit && <RuleDialog {...options} />}
    >
      {unapplied > 0 && (
        <div className="px-4 pb-3">
          <Notice>The rules are being applied: {counted(unapplied, "dataset")} to go.</Notice>
        </div>
      )}
      {rules.length === 0 && (
        <EmptyState icon={FolderTree} title="No rules yet">
          An admin can give a whole schema to one team.
          {largest && ` A rule for ${largest.schema} would cover ${counted(largest.datasets, "dataset")}.`}
        </EmptyState>
      )}
      <ul>
        {rules.map((rule) => (
          <li key={rule.id} className="flex items-center border-t py-2 pr-2 pl-4">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="font-medium">{rule.schema}</p>
              <p className="text-xs text-muted">
                Owned by {rule.team} · {counted(rule.datasets, "dataset")} by this rule
              </p>
            </div>
            {canEdit && (
              <>
                <RuleDialog rule={rule} {...options} />
                <ConfirmButton
                  label="Remove"
                  variant="quiet"
                  question={`Remove the rule for ${rule.schema}?`}
                  method="DELETE"
                  path={`/api/v1/owners/rules/${rule.id}`}
                >
                  The datasets that it gave to {rule.team} pass to a wider rule if there is one, and otherwise have no
                  owner.
                </ConfirmButton>
              </>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
