import type { ReactNode } from "react";
import type { Column } from "@/components/ui/data-table";
import { NameLink } from "@/components/ui/link";
import type { CheckView } from "@/lib/model/views/dataset";
import { needsAction, RunbookStep } from "./runbook-step";

type Named = Pick<CheckView, "name" | "kind" | "action" | "column" | "message" | "status">;

/** The columns that a dataset's checks and a run's results share. */
export function checkColumns<Check extends Named>(
  linkTo: (check: Check) => string,
  runbookOf: (check: Check) => string | null | undefined,
): Column<Check>[] {
  function named(check: Check): ReactNode {
    const runbook = needsAction(check) && runbookOf(check);
    return (
      <>
        <NameLink href={linkTo(check)}>{check.name}</NameLink>
        {check.message && <p className="line-clamp-2 text-xs text-muted">{check.message}</p>}
        {runbook && <RunbookStep step={runbook} className="mt-0.5 text-xs" />}
      </>
    );
  }
  return [
    { heading: "Check", className: "wrap-anywhere", cell: named },
    { heading: "Kind", from: "4xl", className: "text-muted", cell: ({ kind }) => kind },
    {
      heading: "Column",
      from: "2xl",
      className: "max-w-48 truncate font-mono text-xs text-muted",
      cell: ({ column }) => column,
    },
    { heading: "When broken", from: "2xl", className: "text-muted", cell: ({ action }) => action },
  ];
}
