import * as z from "zod";
import { ConnectionName } from "@/lib/model/connection";
import { Label } from "@/lib/model/fields";

const Target = z.strictObject({
  path: Label.optional().describe("A folder that gets one Parquet file of accepted rows for each delivery."),
  connection: ConnectionName.optional().describe("The table's connection. The source's unless set."),
  table: Label.optional().describe("A table that gets released rows, by key, in place of a path."),
});

const QuarantineFrom = z.strictObject({
  connection: ConnectionName.optional().describe("The source's unless set."),
  table: Label.describe("Where the pipeline writes the rows that it keeps out of this dataset."),
  reasons: Label.describe("The column that says why each row is there."),
  id: Label.optional().describe("The column that tells its rows apart. Without one, their values do."),
  time: Label.optional().describe("The column that says when each row was written there. Only DQX needs none."),
});
export type QuarantineFrom = z.output<typeof QuarantineFrom>;

export const TARGET_KEYS = {
  target: Target.optional().describe("Where accepted and released rows go."),
  quarantineFrom: QuarantineFrom.optional().describe("The pipeline's own quarantine table, which each check pulls."),
};

interface Keys {
  source?: { connection?: string; table?: string; topic?: string };
  target?: z.output<typeof Target>;
  quarantineFrom?: QuarantineFrom;
  key?: string[];
}

export interface NamedTable {
  connection: string;
  table: string;
}

function tableIn(named: Partial<NamedTable> | undefined, { source }: Keys): NamedTable | undefined {
  const connection = named?.connection ?? (source?.topic ? undefined : source?.connection);
  return connection && named?.table ? { connection, table: named.table } : undefined;
}

export function targetTableOf(contract: Keys): NamedTable | undefined {
  return tableIn(contract.target, contract);
}

export function quarantineTableOf(contract: Keys): NamedTable | undefined {
  return tableIn(contract.quarantineFrom, contract);
}

function isSame(a: NamedTable | undefined, b: NamedTable | undefined): boolean {
  return Boolean(a && a.connection === b?.connection && a.table.toLowerCase() === b.table.toLowerCase());
}

function targetFault(contract: Keys, mode: "load" | "audit"): string | undefined {
  const { source, target, quarantineFrom, key } = contract;
  if (!target) return undefined;
  if (Boolean(target.path) === Boolean(target.table) || (target.path && target.connection))
    return "needs either a path, or a table with its connection";
  if (mode === "audit" && !quarantineFrom) return "an audit publishes nothing. Remove the target, or set mode: load";
  if (target.path) return undefined;
  const table = targetTableOf(contract);
  if (!source?.connection)
    return "Sluice does not load files into a table. Give the target a path, or load the files into a staging table and name that as the source";
  if (!table) return "needs the table's connection";
  if (!key) return "rows are released into a table by key, so the contract needs a key";
  if (isSame(table, quarantineTableOf(contract)))
    return "is the quarantine table itself. Name a table that the pipeline reads";
  if (mode === "load" && isSame(table, tableIn(source, contract)))
    return "is the source itself, which still has the bad rows. Name the table that the accepted rows go to";
  return undefined;
}

export function targetFaults(
  contract: Keys,
  mode: "load" | "audit",
): { path: string[]; message: string | false | undefined }[] {
  const pulled = quarantineTableOf(contract);
  return [
    { path: ["target"], message: targetFault(contract, mode) },
    {
      path: ["quarantineFrom"],
      message: contract.quarantineFrom && !pulled && "needs a connection, since the source is no table",
    },
    {
      path: ["quarantineFrom"],
      message:
        isSame(pulled, tableIn(contract.source, contract)) &&
        "is the source itself. The source is the table that its rows were kept out of",
    },
  ];
}
