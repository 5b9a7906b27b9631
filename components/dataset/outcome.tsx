import type { ReactNode } from "react";
import { formatCount, formatRate } from "@/lib/model/format";
import { share } from "@/lib/model/ledger";

export interface RowCounts {
  passed: number | null;
  failed: number | null;
}

export function failingShare({ passed, failed }: RowCounts): number | null {
  return passed === null || failed === null ? null : share(failed, passed + failed);
}

/** "30 of 1,000 (3%)", or as much of it as the source gave. */
export function BrokenRows({ passed, failed }: RowCounts): ReactNode {
  if (failed === null) return <span className="text-muted">–</span>;
  return (
    <>
      {formatCount(failed)}
      {passed !== null && (
        <span className="text-muted max-sm:hidden">
          {` of ${formatCount(passed + failed)}${failed > 0 ? ` (${formatRate(failingShare({ passed, failed }))})` : ""}`}
        </span>
      )}
    </>
  );
}
