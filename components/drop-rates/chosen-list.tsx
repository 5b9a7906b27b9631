"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { MOST_COMPARED } from "@/lib/model/listing";
import { useChosen } from "./comparison";
import { ownerLabel } from "./wording";

/** What is compared, and then `children`, the way to add one more, while there is room. */
export function ChosenList({ children }: { children?: ReactNode }): ReactNode {
  const { names, choose } = useChosen();
  if (names.length === 0 && !children) return null;
  return (
    <div className="mb-3 flex flex-wrap items-center gap-1.5">
      {names.map((name) => (
        <button
          key={name}
          type="button"
          aria-label={`Stop comparing ${ownerLabel(name)}`}
          onClick={() => choose(names.filter((other) => other !== name))}
          className="flex h-7 max-w-full items-center gap-1.5 rounded-md bg-sunken px-2 text-xs font-medium hover:bg-line"
        >
          <span className="truncate">{ownerLabel(name)}</span>
          <X className="size-3 shrink-0 text-muted" />
        </button>
      ))}
      {names.length < MOST_COMPARED ? children : <p className="px-1 text-xs text-muted">Remove one to add another.</p>}
    </div>
  );
}
