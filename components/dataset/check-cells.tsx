import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import type { CheckView } from "@/lib/model/views/dataset";
import { needsAction, RunbookStep } from "./runbook-step";

type Named = Pick<CheckView, "name" | "kind" | "action" | "column" | "message" | "status">;

/** The columns that a dataset's checks and a run's results share. */
export function CheckHeadings(): ReactNode {
  return (
    <>
      <th>Check</th>
      <th className="max-md:hidden">Kind</th>
      <th className="max-md:hidden">Column</th>
      <th className="max-md:hidden">When broken</th>
    </>
  );
}

interface CheckCellsProps {
  check: Named;
  runbook: string | null | undefined;
  href: string;
}

export function CheckCells({ check, runbook, href }: CheckCellsProps): ReactNode {
  return (
    <>
      <td className="wrap-anywhere">
        <Link href={href} className="font-medium hover:underline">
          {check.name}
        </Link>
        {check.message && <p className="line-clamp-2 text-xs text-muted">{check.message}</p>}
        {runbook && needsAction(check) && <RunbookStep step={runbook} className="mt-0.5 text-xs" />}
      </td>
      <td className="text-muted max-md:hidden">{check.kind}</td>
      <td className="max-w-48 truncate font-mono text-xs text-muted max-md:hidden">{check.column}</td>
      <td className="text-muted max-md:hidden">{check.action}</td>
    </>
  );
}
