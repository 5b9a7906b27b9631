import { othersOf } from "@/lib/engine/others";
import { columnsNamedBy } from "@/lib/engine/plan";
import type { CheckRequest } from "@/lib/engine/request";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { columnsOf, type Rule } from "@/lib/model/contract/rules";
import type { TableSource } from "@/lib/model/contract/source";
import { incrementalScope } from "./incremental";
import { partitionScope } from "./partition";
import type { Pushdown } from "./pushdown";
import type { Choice, Scope } from "./scope";
import { openTable, type RemoteTable, type Typing } from "./table";

export type Setting = Pick<CheckRequest, "contract" | "base" | "limits" | "findConnection" | "onProgress" | "signal">;

export function typingOf({ contract }: Setting, source: TableSource, rules: Rule[]): Typing & { source: TableSource } {
  return {
    source,
    declared: columnsOf(contract),
    mentioned: rules.flatMap(columnsNamedBy),
    timezone: contract.timezone,
  };
}

export function newPushdown(
  setting: Setting,
  parts: { warehouse: Warehouse; source: TableSource; rules: Rule[]; table: RemoteTable; scope: Scope },
): Pushdown {
  const { contract, limits, onProgress } = setting;
  const others = othersOf(setting, parts.rules);
  const files = [...others.otherFiles.values()].flat().map(({ path }) => path);
  return {
    ...others,
    ...parts,
    contract,
    // One session, so that both sides are of the same moment where the engine has snapshots.
    useConnection: (name, use) =>
      name === parts.source.connection ? use(parts.warehouse) : others.useConnection(name, use),
    local: { files, limits, onProgress, timezone: contract.timezone },
    findings: new Map(),
    lookups: new Map(),
    counted: new Map(),
  };
}

async function findScope(
  warehouse: Warehouse,
  table: RemoteTable,
  source: TableSource,
  choice: Choice,
): Promise<Scope> {
  if (choice.partition !== undefined) return partitionScope(warehouse, table, source, choice);
  if (source.incremental) return incrementalScope(warehouse, table, source, choice);
  return source.partition && !choice.allRows ? partitionScope(warehouse, table, source, choice) : {};
}

export async function openPushdown(
  request: Setting & Choice,
  warehouse: Warehouse,
  source: TableSource,
  rules: Rule[],
): Promise<Pushdown> {
  const table = await openTable(warehouse, typingOf(request, source, rules));
  if (table.dialect.makeRoom) await warehouse.query(table.dialect.makeRoom);
  const scope = await findScope(warehouse, table, source, request);
  return newPushdown(request, { warehouse, source, rules, table, scope });
}
