import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";

export function NotFound(): ReactNode {
  return (
    <div className="pt-[10vh]">
      <EmptyState
        icon={SearchX}
        title="There is nothing at this address"
        actions={
          <Link href="/datasets" className={buttonClass()}>
            See all datasets
          </Link>
        }
      >
        The name may be misspelt, or belong to another environment.
      </EmptyState>
    </div>
  );
}
