import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import type { SuggestedMerge } from "@/lib/model/views/namesakes";
import { MergeRow } from "./merge-row";

interface MergesCardProps {
  title: string;
  merges: SuggestedMerge[];
  mayEdit: boolean;
  children?: ReactNode;
}

export function MergesCard({ title, merges, mayEdit, children }: MergesCardProps): ReactNode {
  if (merges.length === 0) return null;
  const hint = mayEdit
    ? "A merge moves the first one's runs, checks, lineage and quarantined rows to the second, and keeps its name as an alias. It cannot be undone."
    : "An editor can merge them.";
  return (
    <Card flush title={title} hint={hint}>
      <ul>
        {merges.map((merge) => (
          <MergeRow key={`${merge.from}\n${merge.into}`} merge={merge} mayEdit={mayEdit} />
        ))}
      </ul>
      {children}
    </Card>
  );
}
