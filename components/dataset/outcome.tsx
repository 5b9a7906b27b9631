import type { ReactNode } from "react";
import { NOTHING } from "@/components/ui/data-table";
import { failedUnitOf } from "@/lib/model/failed-values";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { failingShare, type RowCounts } from "@/lib/model/ledger";

interface BrokenRowsProps extends RowCounts {
  message?: string | null;
  /** A reconciliation's counts are of keys. */
  keys?: boolean;
}

/** "30 of 1,000 (3%)", or as much of it as the source gave. */
export function BrokenRows({ passed, failed, message = null, keys }: BrokenRowsProps): ReactNode {
  if (failed === null) return NOTHING;
  if (failedUnitOf({ message }) === "value") return counted(failed, "value");
  if (keys)
    return (
      <>
        {formatCount(failed)}
        <span className="text-muted">{` of ${counted(failed + (passed ?? 0), "key")}`}</span>
      </>
    );
  return (
    <>
      {formatCount(failed)}
      {passed !== null && (
        <span className="text-muted @max-2xl:hidden">
          {` of ${formatCount(passed + failed)}${failed > 0 ? ` (${formatRate(failingShare({ passed, failed }))})` : ""}`}
        </span>
      )}
    </>
  );
}
