import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";

/** The ways out of a page that has no data yet. */
export function ImportLink(): ReactNode {
  return (
    <div className="flex flex-wrap gap-2">
      <Link href="/import" className={buttonClass("primary")}>
        Import files
      </Link>
      <Link href="/integrations" className={buttonClass()}>
        Connect a tool
      </Link>
    </div>
  );
}
