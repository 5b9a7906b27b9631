import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatDate } from "@/lib/model/format";
import { LAPSE_DAYS } from "@/lib/model/lineage";

interface LapsedNoticeProps {
  lapsedAt: string | null;
  isShown: boolean;
  /** This page with the opposite choice. */
  toggleLink: string;
}

export function LapsedNotice({ lapsedAt, isShown, toggleLink }: LapsedNoticeProps): ReactNode {
  if (!lapsedAt && !isShown) return null;
  const lastSeen = lapsedAt ? `, last seen on ${formatDate(lapsedAt)}` : "";
  return (
    <Notice>
      {isShown
        ? `This includes lapsed lineage${lastSeen}.`
        : `Some lineage${lastSeen}, is left out: observed edges lapse after ${LAPSE_DAYS} days.`}{" "}
      <Link href={toggleLink} className="link">
        {isShown ? "Hide" : "Show"} lapsed lineage
      </Link>
    </Notice>
  );
}
