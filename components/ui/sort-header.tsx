import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link";

interface SortHeaderProps {
  href: string;
  /** Set on the column that the table is sorted by. */
  order?: "asc" | "desc" | false;
  className?: string;
  children: ReactNode;
}

export function SortHeader({ href, order, className, children }: SortHeaderProps): ReactNode {
  const Arrow = order === "asc" ? ArrowUp : ArrowDown;
  return (
    <th scope="col" aria-sort={order ? `${order}ending` : undefined} className={className}>
      <Link
        href={href}
        scroll={false}
        className={clsx("inline-flex items-center gap-1 hover:text-ink", order && "text-ink")}
      >
        {children}
        {order && <Arrow className="size-3" />}
      </Link>
    </th>
  );
}
