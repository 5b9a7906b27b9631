import type { ReactNode } from "react";
import { NOTHING } from "@/components/ui/data-table";
import { counted, formatCount, formatRate } from "@/lib/model/format";
import { failingShare, type RowCounts } from "@/lib/model/ledger";

/** "30 of 1,000 (3%)", or as much of it as the source gave. A reconciliation's counts are of `keys`. */
export function BrokenRows({ passed, failed, keys }: RowCounts & { keys?: boolean }): ReactNode {
  if (failed === null) return NOTHING;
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
