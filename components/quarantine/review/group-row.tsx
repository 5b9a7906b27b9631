import clsx from "clsx";
import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { ownValue, Quoted } from "@/components/quarantine/value";
import { Button } from "@/components/ui/button";
import { Meter } from "@/components/ui/meter";
import { Badge } from "@/components/ui/status";
import { counted } from "@/lib/model/format";
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { PageFilter } from "@/lib/model/views/quarantine-page";
import { isOffered, type RowTask, useDesk } from "./desk";
import type { GroupLine } from "./group-lines";
import type { Grouping } from "./use-grouping";

export interface GroupingProps {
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

export function GroupRow({ line, largest, ...card }: GroupingProps & { line: GroupLine; largest: number }): ReactNode {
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
        className="w-17 text-xs pointer-fine:h-7"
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
      <Meter share={rows / largest} tone={repaired ? "accent" : "warn"} className="w-24 max-md:hidden" />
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
