import { AppWindow, Brain, FileChartColumn, LayoutDashboard, type LucideIcon, NotebookText } from "lucide-react";
import type { ReactNode } from "react";
import { DatasetName } from "@/components/ui/dataset-name";
import { NameLink } from "@/components/ui/link";
import { StateIcon } from "@/components/ui/status";
import { EVERY_COLUMN } from "@/lib/model/lineage";
import type { LineageNode } from "@/lib/model/views/lineage";
import type { ConsumerType } from "@/lib/model/vocabulary";

const CONSUMER_ICONS: Record<ConsumerType, LucideIcon> = {
  dashboard: LayoutDashboard,
  report: FileChartColumn,
  model: Brain,
  notebook: NotebookText,
  application: AppWindow,
};

/** A dataset's health, or a consumer's type. */
export function NodeIcon({ node: { type, health } }: { node: Pick<LineageNode, "type" | "health"> }): ReactNode {
  if (type === "dataset") return health && <StateIcon state={health} />;
  const Icon = CONSUMER_ICONS[type];
  return <Icon role="img" aria-label={type} className="size-4 shrink-0 text-accent" />;
}

export function NodeLink({ node, href }: { node: LineageNode; href: string }): ReactNode {
  if (node.type === "dataset") return <DatasetName name={node.name} href={href} />;
  return <NameLink href={href}>{node.name}</NameLink>;
}

/** An icon, then the name and what is said of it. */
export function NodeRow({
  node,
  aside,
  children,
}: {
  node: LineageNode;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="flex gap-2 px-4 py-1.5 hover:bg-sunken/50 [&>svg]:mt-0.5">
      <NodeIcon node={node} />
      <div className="min-w-0 flex-1">{children}</div>
      {aside && (
        <span className="flex max-w-2/5 items-start gap-1.5 text-right text-xs/5 text-muted wrap-anywhere">
          {aside}
        </span>
      )}
    </li>
  );
}

export function RowGroup({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="border-t pb-1.5">
      <h3 className="px-4 pt-2.5 pb-0.5 text-xs font-medium text-muted wrap-anywhere">{title}</h3>
      <ul>{children}</ul>
    </div>
  );
}

export function columnLabel(column: string): string {
  return column === EVERY_COLUMN ? "every column" : column;
}

/** Other tools supply these, so only a web address becomes a link. */
export function webAddress(text: string | null): string | undefined {
  return text && /^https?:\/\//i.test(text) ? text : undefined;
}
