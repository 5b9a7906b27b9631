import type { ReactNode } from "react";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { datasetApiPath } from "@/lib/model/links";
import type { CheckView, DatasetView, RetiredCheck } from "@/lib/model/views/dataset";

/** Retires a live check, or restores one that was retired by hand. */
export function RetireCheck({ dataset, check }: { dataset: DatasetView; check: CheckView | RetiredCheck }): ReactNode {
  const retired = "restorable" in check;
  if (retired && !check.restorable) return null;
  const verb = retired ? "Restore" : "Retire";
  return (
    <ConfirmButton
      label={verb}
      question={`${verb} ${check.name}?`}
      method="PATCH"
      path={datasetApiPath(dataset.key, `/checks/${encodeURIComponent(check.name)}`)}
      body={{ environment: dataset.environment, retired: !retired }}
    >
      {retired
        ? "Its last result counts towards health again."
        : "It stops counting towards health, and keeps its history. It comes back if it is reported again, so remove it from the pipeline too."}
    </ConfirmButton>
  );
}
