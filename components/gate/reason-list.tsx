import { ChevronRight, Info } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { DatasetLinks } from "@/components/dataset/links";
import { DatasetName } from "@/components/ui/dataset-name";
import { Link } from "@/components/ui/link";
import { StateIcon } from "@/components/ui/status";
import { formatCount } from "@/lib/model/format";
import { CONCERN_WORDS } from "@/lib/model/gate/terms";
import { describeWaiver, shortenPath } from "@/lib/model/gate/words";
import type { GateNote, GateReason, GateView } from "@/lib/model/views/gate";

const UNFOLDED = 4;

interface ReasonListProps {
  gate: GateView;
  items: (GateReason | GateNote)[];
  more: number;
  links: DatasetLinks;
}

function Path({ reason, links }: { reason: GateReason; links: DatasetLinks }): ReactNode {
  return (
    <p className="text-xs text-muted">
      {shortenPath(reason).map((step, index, { length }) => (
        <Fragment key={index}>
          {index > 0 && <ChevronRight role="img" aria-label="feeds" className="mx-0.5 inline size-3" />}
          {typeof step === "number" || index === length - 1 ? (
            <span>{typeof step === "number" ? `${formatCount(step)} more` : step}</span>
          ) : (
            <Link href={links.dataset(step)} className="hover:underline">
              {step}
            </Link>
          )}
        </Fragment>
      ))}
    </p>
  );
}

export function ReasonList({ gate, items, more, links }: ReasonListProps): ReactNode {
  const rows = items.map((item) => {
    const { type, state, dataset, owner, because, path } = item;
    const isOwn = path.length === 1;
    // The page's health card already has the dataset's own sentence, and the gate's notice its own override.
    const isSaid = isOwn && (type === "unhealthy" || type === "unknown");
    const waiver = "override" in item && item.override?.dataset !== gate.dataset && describeWaiver(item);
    return (
      <li key={`${type} ${dataset}`} className="flex items-start gap-2">
        {state === "open" ? (
          <Info className="mt-0.5 size-4 shrink-0 text-muted" />
        ) : (
          <StateIcon state={state === "closed" ? "unhealthy" : "unknown"} className="mt-0.5" />
        )}
        <div className="min-w-0 wrap-anywhere">
          <p>
            {isOwn ? (
              <span className="font-medium">{dataset}</span>
            ) : (
              <DatasetName name={dataset} href={links.dataset(dataset)} />
            )}
            {!isOwn && owner && <span className="text-muted"> ({owner})</span>} {CONCERN_WORDS[type]}.{" "}
            {!isSaid && because}
          </p>
          {!isOwn && <Path reason={item} links={links} />}
          {waiver && <p className="text-xs text-warn">{waiver}</p>}
        </div>
      </li>
    );
  });
  const folded = rows.slice(UNFOLDED);
  return (
    <>
      <ul className="grid gap-2">{rows.slice(0, UNFOLDED)}</ul>
      {folded.length > 0 && (
        <details>
          <summary className="cursor-pointer text-muted">{formatCount(folded.length + more)} more</summary>
          <ul className="mt-2 grid gap-2">{folded}</ul>
          {more > 0 && (
            <Link href={links.lineage()} className="link mt-2 inline-block">
              See the other {formatCount(more)} in the lineage
            </Link>
          )}
        </details>
      )}
    </>
  );
}
