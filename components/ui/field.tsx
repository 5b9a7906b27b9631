import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const CONTROL =
  "min-w-0 rounded-md border border-line-strong bg-surface px-2.5 font-normal placeholder:text-muted disabled:opacity-60";

export function Input({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input className={clsx(CONTROL, "h-control", className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  return <select className={clsx(CONTROL, "select-arrow h-control truncate pr-7", className)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactNode {
  return <textarea className={clsx(CONTROL, "py-1.5", className)} {...rest} />;
}

export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid content-start gap-1">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="grid gap-1 font-medium">
        {label}
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}
