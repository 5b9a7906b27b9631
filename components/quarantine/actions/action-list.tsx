"use client";

import type { ReactNode } from "react";
import { type Place, queueLink } from "@/components/quarantine/calls";
import { Ago } from "@/components/ui/ago";
import { Link } from "@/components/ui/link";
import { useRefresh } from "@/components/ui/use-refresh";
import type { ActionView } from "@/lib/model/views/quarantine-actions";
import { ActionIcon, hasEnded, Progress } from "./outcome";
import { UndoButton } from "./undo-button";

const REFRESH_MS = 5000;

interface ActionListProps {
  actions: ActionView[];
  place: Place;
  /** Leaves out what was asked. */
  brief?: boolean;
}

export function ActionList({ actions, place, brief }: ActionListProps): ReactNode {
  useRefresh(!actions.every(hasEnded) && REFRESH_MS);
  if (actions.length === 0) {
    return <p className="px-4 pb-4 text-muted">Nothing yet. Every repair, release and discard is listed here.</p>;
  }
  return (
    <ol aria-label="Actions">
      {actions.map((action) => (
        <li key={action.id} className="flex items-start gap-2 border-t px-4 py-2">
          <ActionIcon action={action} />
          <div className="min-w-0 flex-1 wrap-anywhere">
            <p title={brief ? action.asked : undefined} className={brief ? "line-clamp-2" : undefined}>
              {action.changed > 0 ? (
                <Link href={queueLink(place, { action: action.id })} className="hover:underline">
                  {action.text}
                </Link>
              ) : (
                action.text
              )}
            </p>
            {!brief && <p className="text-muted">{action.asked}</p>}
            <p className="text-xs text-muted">
              {!brief && `Action ${action.id} · `}
              {action.by} · <Ago time={action.at} />
            </p>
            <Progress action={action} />
          </div>
          {action.undoable && <UndoButton action={action.id} />}
        </li>
      ))}
    </ol>
  );
}
