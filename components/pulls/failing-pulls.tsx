import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { groupBy } from "@/lib/model/collections";
import { formatList } from "@/lib/model/format";
import { PULL_SPECS, pullsLink } from "@/lib/model/pulls";
import type { FailingPull } from "@/lib/model/views/pulls";

const MISSING = { events: "pipeline results", lineage: "lineage", monitoring: "monitoring results" };

/** `pulls` come with the longest failing first. */
export function FailingPullNotices({ pulls, canMend }: { pulls: FailingPull[]; canMend: boolean }): ReactNode {
  return Array.from(
    groupBy(pulls, ({ connection }) => connection),
    ([connection, own]) => (
      <Notice key={connection} tone="warn">
        <strong className="font-semibold">
          Sluice cannot pull {formatList([...new Set(own.map(({ kind }) => MISSING[PULL_SPECS[kind].reads]))])} from{" "}
          {connection}.
        </strong>{" "}
        It first failed <Ago time={own[0]?.failingSince ?? null} />, and these pages may be out of date.{" "}
        {canMend ? (
          <Link href={pullsLink(connection)} className="link">
            See why
          </Link>
        ) : (
          "Tell an admin."
        )}
      </Notice>
    ),
  );
}
