import type { ReactNode } from "react";
import { formatCount } from "@/lib/model/format";
import type { Position } from "@/lib/model/views/position";
import { Pager } from "./pager";

interface PositionPagerProps extends Position {
  total: number;
  linkTo(cursor: number | undefined): string;
}

export function PositionPager({ cursor, limit, total, linkTo }: PositionPagerProps): ReactNode {
  if (cursor === 0 && total <= limit) return null;
  const end = Math.min(cursor + limit, total);
  const previous = Math.min(cursor, total) - limit;
  return (
    <Pager
      back={cursor > 0 ? linkTo(previous > 0 ? previous : undefined) : undefined}
      forward={end < total ? linkTo(end) : undefined}
    >
      {cursor < total ? `${formatCount(cursor + 1)} to ${formatCount(end)} of ${formatCount(total)}` : "Past the end"}
    </Pager>
  );
}
