import {
  Download,
  Eye,
  Keyboard,
  type LucideIcon,
  MessageSquare,
  Send,
  Trash2,
  Undo2,
  UserRound,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { counted, formatCount } from "@/lib/model/format";
import { type RowTask, useDesk } from "./desk";
import { ALL_ROWS, isEmpty, NO_ROWS, type Selection, sizeOf } from "./selection";

/** `forAll` is its label while nothing is selected. A task without one needs a selection. */
export const TASK_BUTTONS: Record<RowTask, { label: string; forAll?: string; key: string; Icon: LucideIcon }> = {
  repair: { label: "Repair", forAll: "Repair all", key: "r", Icon: Wrench },
  release: { label: "Release", forAll: "Release all", key: "l", Icon: Send },
  discard: { label: "Discard", key: "d", Icon: Trash2 },
  assign: { label: "Assign", key: "a", Icon: UserRound },
  comment: { label: "Comment", key: "c", Icon: MessageSquare },
  undo: { label: "Undo repairs", key: "u", Icon: Undo2 },
  export: { label: "Export", forAll: "Export", key: "x", Icon: Download },
};

interface ToolbarProps {
  total: number | null;
  selection: Selection;
  tasks: RowTask[];
  onSelect(selection: Selection): void;
  onTask(task: RowTask): void;
}

export function Toolbar({ total, selection, tasks, onSelect, onTask }: ToolbarProps): ReactNode {
  const { columns, begin } = useDesk();
  const none = isEmpty(selection);
  const size = none ? total : sizeOf(selection, total);
  const everything = selection.all && selection.ids.size === 0;
  return (
    <div
      className={`flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1.5 border-t px-4 py-1.5 ${none ? "" : "bg-accent-soft"}`}
    >
      <p role="status" className="font-medium tabular-nums">
        {size === null ? "Matching rows" : counted(size, "row")}
        {!none && " selected"}
      </p>
      <button type="button" onClick={() => onSelect(everything ? NO_ROWS : ALL_ROWS)} className="link">
        {everything ? "Select none" : `Select all${none || total === null ? "" : ` ${formatCount(total)}`}`}
      </button>
      <div className="ml-auto flex flex-wrap gap-1.5">
        {tasks.map((task) => {
          const { label, forAll, key, Icon } = TASK_BUTTONS[task];
          return (
            (forAll || !none) && (
              <Button
                key={task}
                variant={task === "release" && !none ? "primary" : "secondary"}
                title={none ? undefined : `Key: ${key}`}
                onClick={() => onTask(task)}
              >
                <Icon />
                {none ? forAll : label}
              </Button>
            )
          );
        })}
        {none && columns.some(({ masked }) => masked) && (
          <Button onClick={() => begin({ kind: "reveal" })}>
            <Eye />
            Reveal
          </Button>
        )}
        <button
          type="button"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          onClick={() => begin({ kind: "keys" })}
          className="icon-button max-md:hidden"
        >
          <Keyboard />
        </button>
      </div>
    </div>
  );
}
