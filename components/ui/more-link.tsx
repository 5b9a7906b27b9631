import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "./link";

/** From a card's excerpt to the whole list. */
export function MoreLink({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <Link
      href={href}
      className="-my-1.5 flex h-8 items-center text-xs font-medium whitespace-nowrap text-accent hover:underline"
    >
      {children}
      <ChevronRight className="-mr-1 size-3.5" />
    </Link>
  );
}
