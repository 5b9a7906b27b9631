import clsx from "clsx";
import { Lock, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ownValue, Quoted } from "@/components/quarantine/value";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Badge } from "@/components/ui/status";
import { SelectFilter } from "@/components/ui/url-filter";
import { counted } from "@/lib/model/format";
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { PageFilter } from "@/lib/model/views/quarantine-page";
import { isOffered, type RowTask, useDesk } from "./desk";
import { type GroupLine, linesOf } from "./group-lines";
import { type Grouping, useGrouping } from "./use-grouping";

const LINES_SHOWN = 8;

/** A larger queue is counted exactly only on request, since that reads every row. */
const COUNTED_UNASKED = 100_000;

interface GroupsCardProps {
  grouping: Grouping;
  by: string | undefined;
  chosen: PageFilter;
  asOf: number;
  onReason(reason: string | undefined): void;
}

function Sentence({ line: { reason, rows, cell, within }, exact }: { line: GroupLine; exact: boolean }): ReactNode {
  const broke = <span className="font-medium">{reason}</span>;
  return (
    <>
      {!exact && "At least "}
      <strong className="font-semibold tabular-nums">{counted(rows, "row")}</strong>{" "}
      {cell?.value === undefined ? (
        <>broke {broke}</>
      ) : (
        <>
          {rows === 1 ? "has" : "have"} {cell.column}{" "}
          <Quoted value={cell.value} className="mx-0.5 bg-sunken ring-1 ring-line-strong" />
          <span className={within ? "sr-only" : "text-muted"}> and broke {broke}</span>
        </>
      )}
    </>
  );
}

function Line({ line, largest, ...card }: GroupsCardProps & { line: GroupLine; largest: number }): ReactNode {
  const { queue, begin, narrow } = useDesk();
  const { reason, rows, cell, within, masked, repaired } = line;
  const { grouping, chosen, asOf, onReason } = card;
  const { exact } = grouping.groups;
  const values = cell?.value === undefined ? undefined : { [cell.column]: cell.value };
  const isChosen = chosen.reason === reason && (cell && ownValue(chosen.values ?? {}, cell.column)) === cell?.value;
  const scope = { filter: { ...grouping.asked.filter, reason, values }, rows: exact ? rows : null, asOf };
  function choose(): void {
    if (isChosen) onReason(undefined);
    else if (cell?.value === undefined) onReason(reason);
    else narrow(cell.column, cell.value, reason);
  }
  const offer = (kind: RowTask, label: string, first?: boolean): ReactNode =>
    isOffered(kind, queue) && (
      <Button
        variant={first ? "secondary" : "quiet"}
        className="h-7! w-17 text-xs"
        onClick={() => begin({ kind, scope, cell })}
      >
        {label}
      </Button>
    );
  return (
    <li
      className={clsx(
        "flex flex-wrap items-center gap-x-3 gap-y-0.5 px-4 py-1",
        !within && "border-t",
        isChosen && "bg-accent-soft",
      )}
    >
      <div className={clsx("flex min-w-0 flex-1 basis-64 flex-wrap items-center gap-x-2", within && "pl-4")}>
        <button
          type="button"
          aria-pressed={isChosen}
          title="Show these rows"
          onClick={choose}
          className="min-h-6 min-w-0 text-left wrap-anywhere hover:underline"
        >
          <Sentence line={line} exact={exact} />
        </button>
        {repaired && <Badge tone="accent">Repaired</Badge>}
        {masked && cell?.column !== MALFORMED_TEXT && (
          <button
            type="button"
            title="Reveal it, to group by its values"
            onClick={() => begin({ kind: "reveal", column: cell?.column })}
            className="flex min-h-6 min-w-0 items-center gap-1 text-xs text-muted wrap-anywhere hover:underline"
          >
            <Lock className="size-3 shrink-0" />
            {cell?.column} is masked
          </button>
        )}
      </div>
      <span className="h-1.5 w-24 rounded-full bg-sunken max-md:hidden">
        <span
          className={clsx("block h-full min-w-0.5 rounded-full", repaired ? "bg-accent" : "bg-warn-mark")}
          style={{ width: `${(100 * rows) / largest}%` }}
        />
      </span>
      <div className="ml-auto flex justify-end gap-1">
        {/* Each malformed line has to be typed by itself. */}
        {cell?.column === MALFORMED_TEXT
          ? isOffered("repair", queue) && <span className="w-17" />
          : offer("repair", values ? "Replace" : "Repair", true)}
        {offer("release", "Release", repaired)}
        {offer("discard", "Discard")}
      </div>
    </li>
  );
}

export function GroupsCard(props: GroupsCardProps): ReactNode {
  const { queue, columns, begin } = useDesk();
  const [showsAll, setShowsAll] = useState(false);
  const [askedForExact, setAskedForExact] = useState(false);
  const exact = askedForExact || queue.pending <= COUNTED_UNASKED;
  const grouping = useGrouping(props.grouping, { by: props.by, exact, asOf: props.asOf });
  const { asked, groups, repaired } = grouping;
  const lines = linesOf(groups, repaired?.groups);
  // The button takes the room of a line.
  const isCut = lines.length > LINES_SHOWN + 1;
  const largest = groups.items[0]?.rows ?? 1;
  const readable = columns
    .filter(({ masked }) => !masked)
    .map(({ name }) => ({ value: name, label: `Group by ${name}` }));
  return (
    <Card
      flush
      title="What is wrong"
      hint={
        <>
          A row counts under every rule that it broke.{" "}
          {!groups.exact && !exact && (
            <button type="button" onClick={() => setAskedForExact(true)} className="link">
              Count exactly
            </button>
          )}
        </>
      }
      actions={readable.length > 0 && <SelectFilter name="by" label="Group by the fault" options={readable} />}
    >
      {repaired && isOffered("release", queue) && (
        <div className="flex flex-wrap items-center gap-2 border-t bg-accent-soft px-4 py-1.5">
          <Wrench className="size-4 text-accent" />
          <p className="flex-1 font-medium">
            {repaired.rows === null
              ? "Some repaired rows are"
              : counted(repaired.rows, "repaired row is", "repaired rows are")}{" "}
            still pending.
          </p>
          <Button
            variant="primary"
            className="h-7! text-xs"
            onClick={() =>
              begin({
                kind: "release",
                scope: { filter: { ...asked.filter, repaired: true }, rows: repaired.rows, asOf: props.asOf },
              })
            }
          >
            Release repaired rows
          </Button>
        </div>
      )}
      <ul aria-label="Groups">
        {lines.slice(0, isCut && !showsAll ? LINES_SHOWN : undefined).map((line) => (
          <Line
            key={JSON.stringify([line.reason, line.cell])}
            line={line}
            largest={largest}
            {...props}
            grouping={grouping}
          />
        ))}
      </ul>
      {isCut && (
        <button
          type="button"
          aria-expanded={showsAll}
          onClick={() => setShowsAll(!showsAll)}
          className="w-full border-t px-4 py-2 text-left text-accent -outline-offset-2 hover:underline"
        >
          {showsAll ? "Show fewer" : `Show ${counted(lines.length - LINES_SHOWN, "more group")}`}
        </button>
      )}
    </Card>
  );
}
