import { X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Advice } from "@/components/quarantine/advice";
import type { Place } from "@/components/quarantine/calls";
import { Notice } from "@/components/ui/notice";
import type { ActionView } from "@/lib/model/views/quarantine-actions";
import { ActionIcon, BatchOutcome, describeReasons, hasEnded, Progress, PullCommand, wentWell } from "./outcome";
import { UndoButton } from "./undo-button";

const SHOWN_MS = 10_000;

interface ToastProps {
  action: ActionView;
  /** Why it could not be followed to its end. */
  trouble?: string;
  place: Place;
  onClose(): void;
}

export function Toast({ action, trouble, place, onClose }: ToastProps): ReactNode {
  const close = useEffectEvent(onClose);
  useEffect(() => {
    // A release's outcome, and anything left undone, stay until they have been read.
    if (!wentWell(action) || action.batch) return;
    const timer = setTimeout(close, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [action]);
  const batch = hasEnded(action) ? action.batch : null;
  return (
    <div className="fixed inset-x-0 bottom-4 z-20 mx-auto flex w-md max-w-[calc(100vw-2rem)] items-start gap-2 rounded-lg border border-line-strong bg-surface p-3 shadow-2xl">
      {!trouble && <ActionIcon action={action} />}
      <div className="grid min-w-0 flex-1 gap-1.5 wrap-anywhere">
        {trouble ? (
          <Notice tone="bad">{trouble}</Notice>
        ) : (
          <div className="font-medium">
            {action.text}
            <Progress action={action} />
          </div>
        )}
        {batch && <BatchOutcome batch={batch} place={place} action={action.id} />}
        {batch && batch.reasons.length > 1 && (
          <p className="text-muted">Still broken: {describeReasons(batch.reasons)}.</p>
        )}
        {batch?.state === "waiting" && (
          <>
            {batch.because && (
              <p className="text-muted">
                <Advice text={batch.because} />
              </p>
            )}
            <PullCommand place={place} />
          </>
        )}
      </div>
      {action.undoable && <UndoButton key={action.id} action={action.id} />}
      <button type="button" aria-label="Dismiss" onClick={onClose} className="icon-button -m-1">
        <X />
      </button>
    </div>
  );
}
