import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAct } from "@/components/quarantine/actions/acting";
import { get } from "@/components/quarantine/calls";
import { useDesk } from "@/components/quarantine/review/desk";
import { ownValue, Quoted } from "@/components/quarantine/value";
import { type Draft, ValueInput } from "@/components/quarantine/value-input";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { useAnswer } from "@/components/ui/use-answer";
import { useAttempt } from "@/components/ui/use-attempt";
import type { RowDetail, RowView, ShownColumn } from "@/lib/model/views/quarantine-rows";

export interface Editing {
  row: RowView;
  column: ShownColumn;
  asOf: number;
  /** The cell, on screen. */
  beside: DOMRect;
}

/** As `Dialog` makes it, and as tall as it is with a conflict to tell of. */
const SIZE = { width: 320, height: 240 };
const INSET = 8;

export function CellEditor({ editing, onClose }: { editing: Editing; onClose(): void }): ReactNode {
  const { row, column, beside } = editing;
  const { queue, reveal } = useDesk();
  const act = useAct();
  const { attempt, busy, failure } = useAttempt();
  const held = column.masked ? undefined : (ownValue(row.values, column.name) ?? null);
  const [draft, setDraft] = useState<Draft>(held);
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => input.current?.select(), []);

  // After a conflict it may overwrite only the value that it has shown.
  const { dataset, environment } = queue;
  const reread = failure?.code === "conflict" ? get(`rows/${row.id}`, { dataset, environment, reveal }) : undefined;
  const theirs = useAnswer<RowDetail>(reread).answer;
  const mayOverwrite = theirs?.state === "pending";

  function save(asOf: number): Promise<unknown> {
    const repair = { filter: { ids: [row.id] }, set: { [column.name]: draft }, asOf };
    return attempt(() => act("repair", repair).then(onClose));
  }

  // It covers the cell, or sits just above one that is too near the window's foot.
  const fits = beside.top + SIZE.height < innerHeight || beside.top < SIZE.height;
  const style = {
    ...(fits ? { top: Math.max(0, beside.top - INSET) } : { top: "auto", bottom: innerHeight - beside.top }),
    left: Math.max(INSET, Math.min(beside.left - INSET, innerWidth - SIZE.width - 3 * INSET)),
  };
  return (
    <Dialog bare shape="placed" style={style} title={`Edit ${column.name}`} onClose={onClose}>
      <form
        className="grid grid-cols-1 gap-2 p-2"
        onSubmit={(event) => {
          event.preventDefault();
          if (draft === held) onClose();
          else if (!busy) void save(editing.asOf);
        }}
      >
        <ValueInput
          ref={input}
          label={column.name}
          value={draft}
          onChange={setDraft}
          masked={column.masked}
          placeholder="Masked. Type a new value"
        />
        {failure && (
          <Notice tone="bad">
            {failure.message}{" "}
            {mayOverwrite && !column.masked && (
              <>
                It now holds <Quoted value={ownValue(theirs.values, column.name) ?? null} className="bg-surface" />
              </>
            )}
          </Notice>
        )}
        <div className="flex items-center justify-end gap-1.5 text-xs [&>button]:h-7">
          <p className="min-w-0 flex-1 pl-1 text-muted *:block *:truncate">
            <span className="font-mono">{column.name}</span>
            <span title={row.origin ?? undefined}>{row.origin ?? `Row ${row.id}`}</span>
          </p>
          <Button onClick={onClose}>{mayOverwrite ? "Keep theirs" : "Cancel"}</Button>
          {mayOverwrite ? (
            <Button key="overwrite" variant="danger" onClick={() => save(theirs.asOf)}>
              Overwrite
            </Button>
          ) : (
            <Button type="submit" variant="primary" busy={busy}>
              Save
            </Button>
          )}
        </div>
      </form>
    </Dialog>
  );
}
