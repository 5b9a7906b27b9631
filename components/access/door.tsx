import type { ReactNode } from "react";

interface DoorProps {
  title: string;
  lead?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The card on a page that needs no sign-in. */
export function Door({ title, lead, footer, children }: DoorProps): ReactNode {
  return (
    <>
      <div className="grid gap-5 rounded-xl border bg-surface p-6 shadow-sm sm:p-7">
        <header>
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {lead && <p className="mt-1 text-muted wrap-anywhere">{lead}</p>}
        </header>
        {children}
      </div>
      {footer && <p className="px-4 text-center text-xs text-balance text-muted">{footer}</p>}
    </>
  );
}
