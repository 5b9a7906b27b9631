import type { ReactNode } from "react";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { SelectFilter } from "@/components/ui/url-filter";
import { datasetApiPath } from "@/lib/model/links";
import type { ProfileEntry, ProfileView } from "@/lib/model/views/profiles";
import { profileLabel } from "./wording";

export interface BaselineActionsProps {
  view: ProfileView;
  history: ProfileEntry[];
  environment: string;
  mayEdit: boolean;
}

export function BaselineActions({ view, history, environment, mayEdit }: BaselineActionsProps): ReactNode {
  const { id, dataset, drifted, accepted, pinned, rows } = view;
  const others = history.filter((entry) => entry.id !== id && entry.rows > 0);
  const body = { environment, profile: id };
  const path = (rest: string): string => datasetApiPath(dataset, `/profile/${rest}`);
  return (
    <div className="flex flex-wrap gap-2">
      {others.length > 0 && (
        <SelectFilter
          name="baseline"
          label="Compare with…"
          options={others.map((entry) => ({ value: String(entry.id), label: profileLabel(entry) }))}
        />
      )}
      {mayEdit && !pinned && rows > 0 && (
        <ConfirmButton
          label="Pin as baseline"
          question="Pin this profile as the baseline?"
          method="POST"
          path={path("baseline")}
          body={body}
        >
          Later profiles are compared with this one, and not with the one before them. That also finds drift that comes
          slowly.
        </ConfirmButton>
      )}
      {mayEdit && (pinned || view.baseline?.why === "pinned") && (
        <ConfirmButton
          label="Unpin baseline"
          question="Unpin the baseline?"
          method="DELETE"
          path={path("baseline")}
          body={{ environment }}
        >
          Each profile is then compared with the one before it.
        </ConfirmButton>
      )}
      {mayEdit && drifted.length > 0 && !accepted && (
        <ConfirmButton
          label="This was expected"
          variant="primary"
          question="Was this drift expected?"
          method="POST"
          path={path("accept")}
          body={body}
        >
          The dataset is no longer flagged for it, and later profiles are compared with the data as it is now.
        </ConfirmButton>
      )}
    </div>
  );
}
