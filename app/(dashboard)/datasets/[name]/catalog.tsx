import type { ReactNode } from "react";
import { TableCard } from "@/components/schemas/table-card";
import { may } from "@/lib/model/actor";
import { findDatasetTable } from "@/lib/services/schemas/read";
import type { TabProps } from "./tab-props";

export async function CatalogSection({ actor, dataset: { name, environment } }: TabProps): Promise<ReactNode> {
  const table = await findDatasetTable(actor, { name, environment });
  return table && <TableCard table={table} environment={environment} mayEdit={may(actor, "editor")} />;
}
