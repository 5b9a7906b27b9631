"use client";

import type { ReactNode } from "react";
import { useAttempt } from "@/components/ui/use-attempt";
import { useAct } from "./acting";

/** Undoes one repair: in all of its rows that are still pending, or only in `row`. */
export function UndoButton({ action, row }: { action: number; row?: number }): ReactNode {
  const act = useAct();
  const { attempt, busy, failure } = useAttempt();
  const filter = row === undefined ? undefined : { ids: [row] };
  return (
    <span className="max-w-40 shrink-0 text-right">
      <button
        type="button"
        disabled={busy}
        onClick={() => attempt(() => act("undo", { action, filter }))}
        className="link px-1 font-medium disabled:opacity-50"
      >
        Undo
      </button>
      {failure && (
        <span role="alert" className="block text-xs text-bad">
          {failure.message}
        </span>
      )}
    </span>
  );
}
