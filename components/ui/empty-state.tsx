import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Copyable } from "./copyable";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** How to fill it. */
  children?: ReactNode;
  command?: string;
  actions?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, command, actions }: EmptyStateProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-2 px-4 py-10 text-center">
      <Icon className="size-9 rounded-lg bg-sunken p-2 text-muted" />
      <p className="font-semibold">{title}</p>
      {children && <p className="text-muted">{children}</p>}
      {command && <Copyable text={command} />}
      {actions && <div className="mt-1 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
