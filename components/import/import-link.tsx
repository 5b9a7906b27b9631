import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";

/** The way out of a page that has no data yet. */
export function ImportLink(): ReactNode {
  return (
    <Link href="/import" className={buttonClass("primary")}>
      Import files
    </Link>
  );
}
