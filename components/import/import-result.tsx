import { CircleHelp, Clock, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { MergesCard } from "@/components/namesakes/merges-card";
import { Badge, StateIcon } from "@/components/ui/status";
import { formatCount, formatDate } from "@/lib/model/format";
import type { FileAccount } from "@/lib/model/views/namesakes";
import type { Progress } from "./upload";

function Account({ account }: { account: FileAccount }): ReactNode {
  const { lines, skipped, notes, newestRunAt, merges } = account;
  return (
    <>
      {lines.length === 0 && <p className="text-muted">It holds nothing to store.</p>}
      <dl className="flex flex-wrap gap-x-8 gap-y-2">
        {lines.map(({ what, added, known }) => (
          <div key={what}>
            <dt className="text-xs text-muted first-letter:uppercase">{what}</dt>
            <dd className="tabular-nums">
              <span className={added > 0 ? "font-semibold" : undefined}>{formatCount(added)} added</span>
              {known > 0 && <span className="text-muted">, {formatCount(known)} already known</span>}
            </dd>
          </div>
        ))}
        {newestRunAt && (
          <div>
            <dt className="text-xs text-muted">Newest run</dt>
            <dd>{formatDate(newestRunAt)}</dd>
          </div>
        )}
      </dl>
      {skipped.map(({ count, reason }) => (
        <p key={reason} className="text-muted">
          <span className="font-medium text-ink">Skipped {formatCount(count)}:</span> {reason}
        </p>
      ))}
      {notes.map((note) => (
        <p key={note} className="text-muted">
          {note}
        </p>
      ))}
      <MergesCard title="The same table under another name?" merges={merges} mayEdit />
    </>
  );
}

const ICONS: Record<Progress["step"], ReactNode> = {
  waiting: <Clock className="size-4 text-muted" />,
  sending: <LoaderCircle className="size-4 animate-spin text-accent" />,
  done: <StateIcon state="pass" />,
  asking: <CircleHelp className="size-4 text-warn" />,
  refused: <StateIcon state="fail" />,
};

export function ImportResult({
  name,
  progress,
  children,
}: {
  name: string;
  progress: Progress;
  children?: ReactNode;
}): ReactNode {
  return (
    <li aria-label={name} className="flex gap-3 border-t px-4 py-3">
      <span className="mt-0.5">{ICONS[progress.step]}</span>
      <div className="grid min-w-0 flex-1 gap-1.5 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-2 font-medium">
          {name}
          {progress.step === "done" && <Badge>{progress.account.format}</Badge>}
        </p>
        {progress.step === "sending" && (
          <p className="text-muted">
            {progress.share < 1 ? `Sending, ${Math.floor(progress.share * 100)}%` : "Reading and storing"}
          </p>
        )}
        {progress.step === "done" && <Account account={progress.account} />}
        {progress.step === "refused" && (
          <p role="alert" className="text-bad">
            {progress.message}
          </p>
        )}
        {progress.step === "asking" && <p>{progress.message}</p>}
        {children}
      </div>
    </li>
  );
}
