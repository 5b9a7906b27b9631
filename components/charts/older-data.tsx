"use client";

import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatDate } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import { describeRange, rangeEnding } from "@/lib/model/ranges";
import type { RangeView } from "@/lib/model/views/range";

interface OlderDataProps {
  range: RangeView;
  /** The ISO day or time of the newest data. */
  newest: string | null;
  /** What the range lacks, when that is only one kind of data. */
  missing?: string;
}

/** Shows only when all the data is older than the range. */
export function OlderData({ range, newest, missing = "data" }: OlderDataProps): ReactNode {
  const path = usePathname();
  const query = Object.fromEntries(useSearchParams());
  if (newest === null || newest >= range.from) return null;
  return (
    <Notice>
      There is no {missing} {describeRange(range)}. The newest is from {formatDate(newest)}.{" "}
      <Link href={withQuery(path, { ...query, cursor: undefined, ...rangeEnding(newest) })} className="link">
        Show the newest data
      </Link>
    </Notice>
  );
}
