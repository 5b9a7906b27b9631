import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { describeReasons } from "@/components/quarantine/actions/outcome";
import { ownValue, Quoted } from "@/components/quarantine/value";
import { DataTable } from "@/components/ui/data-table";
import { Notice } from "@/components/ui/notice";
import { Stat } from "@/components/ui/stat";
import { Badge } from "@/components/ui/status";
import type { Answered } from "@/components/ui/use-answer";
import { counted, formatCount } from "@/lib/model/format";
import type { Preview } from "@/lib/model/views/quarantine-actions";

const EXAMPLES_SHOWN = 5;

function Figures({
  preview: { matched, changed, verdict },
  repairs,
}: {
  preview: Preview;
  repairs: boolean;
}): ReactNode {
  const figure = (count: number, tone: string): ReactNode => (
    <span className={count > 0 ? tone : "text-muted"}>{formatCount(count)}</span>
  );
  return (
    <dl className="grid auto-cols-fr grid-cols-2 gap-3 sm:grid-flow-col sm:grid-cols-none">
      {repairs && (
        <Stat label="Would change" value={figure(changed, "")}>
          of {counted(matched, "row")}
        </Stat>
      )}
      {verdict && (
        <>
          <Stat label="Would pass" value={figure(verdict.passing, "text-good")}>
            and can be delivered
          </Stat>
          <Stat label="Would still fail" value={figure(verdict.failing, "text-bad")}>
            and stay pending
          </Stat>
          {verdict.superseded > 0 && (
            <Stat label="Superseded" value={figure(verdict.superseded, "")}>
              the target has their key
            </Stat>
          )}
        </>
      )}
    </dl>
  );
}

function Examples({ examples, column }: { examples: Preview["examples"]; column: string }): ReactNode {
  return (
    <div className="-mx-4 -mb-3">
      <DataTable
        label="Examples"
        className="[&_td]:py-1"
        rows={examples.slice(0, EXAMPLES_SHOWN)}
        keyOf={({ id }) => id}
        columns={[
          { heading: "Origin", from: "md", className: "max-w-56 truncate text-muted", cell: ({ origin }) => origin },
          { heading: "Before", cell: ({ before }) => <Quoted value={ownValue(before, column) ?? null} /> },
          {
            heading: "After",
            cell: ({ after }) => (
              <Quoted value={ownValue(after, column) ?? null} className="bg-accent-soft text-accent" />
            ),
          },
          {
            heading: "Then",
            className: "text-xs text-bad wrap-anywhere",
            cell: ({ reasons }) =>
              reasons?.length === 0 ? <Badge tone="good">Passes</Badge> : reasons && `Breaks ${reasons.join(", ")}`,
          },
        ]}
      />
    </div>
  );
}

function Findings({ preview, column }: { preview: Preview; column?: string }): ReactNode {
  const { matched, complete, conflicts, skipped, verdict, examples } = preview;
  const notes = [
    verdict && verdict.reasons.length > 0 && `Still broken: ${describeReasons(verdict.reasons)}.`,
    column !== undefined &&
      verdict?.reasons.some(({ name }) => name === `${column}_type`) &&
      "Type a number like 1234.50 and a date like 2026-03-16, however the file spells them.",
    !complete && `These figures are of the first ${counted(matched, "row")} only. The action takes them all.`,
    skipped > 0 && `It would skip ${counted(skipped, "row")}: malformed lines, or rows on which the expression fails.`,
    ...(verdict?.notes ?? []),
  ].filter(Boolean);
  return (
    <>
      <Figures preview={preview} repairs={column !== undefined} />
      {notes.length > 0 && <p className="text-muted wrap-anywhere">{notes.join(" ")}</p>}
      {conflicts > 0 && (
        <Notice tone="warn">
          Someone else has repaired {counted(conflicts, "row")} of these since you looked. Their changes will not be
          overwritten.
        </Notice>
      )}
      {column !== undefined && examples.length > 0 && <Examples examples={examples} column={column} />}
    </>
  );
}

interface PreviewPanelProps {
  preview: Answered<Preview>;
  /** The one being repaired. Without it this is the preview of a release. */
  column?: string;
  className: string;
  /** Shown while there is nothing to preview. */
  children?: ReactNode;
}

export function PreviewPanel({
  preview: { answer, error, waiting },
  column,
  className,
  children,
}: PreviewPanelProps): ReactNode {
  return (
    <section
      aria-label="Preview"
      aria-live="polite"
      aria-busy={waiting}
      className={clsx(
        "relative grid grid-cols-1 gap-3 overflow-clip rounded-lg border px-4 py-3",
        answer ? "content-start" : "content-center",
        className,
      )}
    >
      {waiting && <LoaderCircle className="absolute top-3 right-3 size-4 animate-spin text-muted" />}
      {answer ? (
        <div className={clsx("grid grid-cols-1 gap-3", waiting && "opacity-50")}>
          <Findings preview={answer} column={column} />
        </div>
      ) : error && !waiting ? (
        <Notice tone="bad">{error}</Notice>
      ) : (
        <div className="text-center text-muted">{waiting ? "Checking the rows against the contract…" : children}</div>
      )}
    </section>
  );
}
