import clsx from "clsx";
import type { ReactNode } from "react";

interface CardProps {
  title?: string;
  hint?: ReactNode;
  actions?: ReactNode;
  /** For a table or list that runs to the card's edges. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Card({ title, hint, actions, flush, className, children }: CardProps): ReactNode {
  return (
    <section aria-label={title} className={clsx("min-w-0 overflow-clip rounded-lg border bg-surface", className)}>
      {title && (
        <header className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 pt-3.5 pb-3">
          <div className="min-w-0 flex-1 basis-40">
            <h2 className="font-semibold wrap-anywhere">{title}</h2>
            {hint && <p className="text-xs text-muted">{hint}</p>}
          </div>
          {actions}
        </header>
      )}
      <div className={clsx(!flush && "px-4 pb-4", !flush && !title && "pt-4")}>{children}</div>
    </section>
  );
}
