import type { ReactNode } from "react";
import type { Task } from "@/components/quarantine/review/desk";
import type { Reveal } from "@/lib/model/views/quarantine-rows";
import { FilterDialog } from "./filter";
import { KeysDialog } from "./keys";
import { MaskDialog, RevealDialog } from "./masks";
import { ReleaseDialog } from "./release";
import { RepairDialog } from "./repair";
import { AssignDialog, CommentDialog, DiscardDialog, ExportDialog, UndoDialog } from "./simple";

const ON_ROWS = {
  repair: RepairDialog,
  release: ReleaseDialog,
  discard: DiscardDialog,
  assign: AssignDialog,
  comment: CommentDialog,
  undo: UndoDialog,
  export: ExportDialog,
};

interface TaskDialogProps {
  task: Task;
  onReveal(reveal: Reveal): void;
  onClose(): void;
}

export function TaskDialog({ task, onReveal, onClose }: TaskDialogProps): ReactNode {
  switch (task.kind) {
    case "reveal":
      return <RevealDialog column={task.column} onReveal={onReveal} onClose={onClose} />;
    case "mask":
      return <MaskDialog column={task.column} onClose={onClose} />;
    case "filter":
      return <FilterDialog onClose={onClose} />;
    case "keys":
      return <KeysDialog onClose={onClose} />;
    default: {
      const OnRows = ON_ROWS[task.kind];
      return <OnRows {...task} onClose={onClose} />;
    }
  }
}
