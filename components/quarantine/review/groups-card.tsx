import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { SelectFilter } from "@/components/ui/url-filter";
import { counted } from "@/lib/model/format";
import { isOffered, useDesk } from "./desk";
import { linesOf } from "./group-lines";
import { type GroupingProps, GroupRow } from "./group-row";
import { useGrouping } from "./use-grouping";

const LINES_SHOWN = 8;

/** A larger queue is counted exactly only on request, since that reads every row. */
const COUNTED_UNASKED = 100_000;

export function GroupsCard(props: GroupingProps): ReactNode {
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
            className="text-xs pointer-fine:h-7"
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
          <GroupRow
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
