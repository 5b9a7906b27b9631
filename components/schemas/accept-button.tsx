import type { ReactNode } from "react";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { datasetApiPath } from "@/lib/model/links";
import { describeChanges } from "@/lib/model/schemas/columns";
import type { TableView } from "@/lib/model/views/schemas";

export function AcceptButton({ table, environment }: { table: TableView; environment: string }): ReactNode {
  const { name, dataset, finding, columnChanges } = table;
  const call = { method: "POST", path: datasetApiPath(dataset, "/table/accept"), body: { environment } } as const;
  return finding === "dropped" ? (
    <ConfirmButton label="Accept" question={`Accept that ${name} is gone?`} {...call}>
      It is no longer monitored, and keeps its history. It comes back if the table does.
    </ConfirmButton>
  ) : (
    <ConfirmButton label="Accept" question={`Accept the new columns of ${name}?`} {...call}>
      {describeChanges(columnChanges)}. From now on its columns are compared with these.
    </ConfirmButton>
  );
}
