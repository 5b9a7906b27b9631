import type { ReactNode } from "react";

function initialsOf(name: string): string {
  const words = name.split(/\s+/);
  return [words[0], words.slice(1).at(-1)].map((word = "") => [...word][0]?.toUpperCase()).join("");
}

export function Person({ name, email, note }: { name: string; email: string; note?: string }): ReactNode {
  return (
    <div className="flex min-w-0 items-center gap-2.5">
      <span
        aria-hidden
        className="grid size-8 shrink-0 place-items-center rounded-full bg-sunken text-xs font-semibold text-muted"
      >
        {initialsOf(name)}
      </span>
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">
          {name} {note && <span className="font-normal text-muted">({note})</span>}
        </p>
        <p className="text-xs text-muted">{email}</p>
      </div>
    </div>
  );
}
