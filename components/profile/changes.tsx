import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { Badge } from "@/components/ui/status";
import { groupBy } from "@/lib/model/collections";
import { counted, formatList } from "@/lib/model/format";
import type { ProfileView } from "@/lib/model/views/profiles";
import { BaselineActions, type BaselineActionsProps } from "./baseline-actions";
import type { ProfileLinks } from "./links";
import { DriftIcon, profileLabel, segmentLabel } from "./wording";

interface ChangesProps extends BaselineActionsProps {
  links: ProfileLinks;
}

const SHOWN = 8;

const BASELINES = {
  previous: "the previous profile",
  pinned: "the pinned baseline",
  chosen: "the one you chose",
  beforeDrift: "the profile from before the last drift",
};

function headlineOf({ verdict, changes, baseline }: ProfileView): string {
  if (!baseline) return "The first profile";
  if (verdict.status !== "drifted") return verdict.status === "steady" ? "Nothing drifted" : "Too few rows to tell";
  return `${counted(new Set(changes.map(({ column }) => column)).size, "column")} drifted`;
}

/** Where a column drifted as a whole, its segments add something only if a few of them are the cause. */
function tellingChanges({ changes, segments }: ProfileView): ProfileView["changes"] {
  return [...groupBy(changes, ({ column }) => column).values()].flatMap((ofColumn) => {
    const isWidespread = ofColumn[0]?.segment === null && ofColumn.length - 1 > (segments?.items.length ?? 0) / 2;
    return isWidespread ? ofColumn.slice(0, 1) : ofColumn;
  });
}

function ChangeList({
  view,
  changes,
  links,
}: Pick<ChangesProps, "view" | "links"> & Pick<ProfileView, "changes">): ReactNode {
  return (
    <ul>
      {changes.map(({ column, segment, because }) => (
        <li
          key={`${segment} ${column}`}
          className="grid gap-x-4 border-t px-4 py-2 wrap-anywhere sm:grid-cols-[14rem_minmax(0,1fr)] sm:pl-12"
        >
          <span>
            <Link href={links.column(column, segment)} className="link font-medium">
              {column}
            </Link>
            {segment && <span className="text-muted"> where {segmentLabel(view, segment)}</span>}
          </span>
          {because}
        </li>
      ))}
    </ul>
  );
}

/** What changed, against what, and what can be done about it. */
export function Changes(props: ChangesProps): ReactNode {
  const { view, links } = props;
  const { verdict, baseline, rows, seenAt, isNewest } = view;
  const changes = tellingChanges(view);
  return (
    <section aria-label="What changed" className="min-w-0 rounded-lg border bg-surface">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3 p-4">
        <div className="flex min-w-0 grow basis-80 gap-3">
          <DriftIcon status={verdict.status} className="mt-0.5 size-5" />
          <div className="min-w-0 wrap-anywhere">
            <h2 className="flex flex-wrap items-center gap-2 text-base font-semibold">
              {headlineOf(view)}
              {view.accepted && view.drifted.length > 0 && <Badge tone="good">Expected</Badge>}
              {view.pinned && <Badge tone="accent">Pinned baseline</Badge>}
            </h2>
            {changes.length === 0 && view.drifted.length > 0 && !view.accepted && baseline?.why !== "chosen" && (
              <p>It was flagged for {formatList(view.drifted)}, before a mask or its baseline changed.</p>
            )}
            <p className="text-muted">
              {counted(rows, "row")}
              {view.delivery !== null && ` of ${profileLabel(view)}`}, profiled <Ago time={seenAt} />.
            </p>
            <p className="text-muted">
              {baseline ? (
                <>
                  Compared with {BASELINES[baseline.why]}:{" "}
                  <Link href={links.profile(baseline.id)} className="link">
                    {profileLabel(baseline)}
                  </Link>
                  .
                </>
              ) : (
                "Later ones are compared with it."
              )}{" "}
              {!isNewest && (
                <Link href={links.profile(undefined)} className="link">
                  Go to the newest
                </Link>
              )}
            </p>
          </div>
        </div>
        <BaselineActions {...props} />
      </div>
      <ChangeList view={view} links={links} changes={changes.slice(0, SHOWN)} />
      {changes.length > SHOWN && (
        <details className="border-t">
          <summary className="px-4 py-2 text-muted sm:pl-12">{counted(changes.length - SHOWN, "more change")}</summary>
          <ChangeList view={view} links={links} changes={changes.slice(SHOWN)} />
        </details>
      )}
    </section>
  );
}
