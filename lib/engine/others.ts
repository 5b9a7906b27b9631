// The other sources that a contract's references and reconciliations read.
import type { Rule } from "@/lib/model/contract/rules";
import type { Source } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { findFiles, type SourceFile } from "./files/find";
import type { CheckRequest } from "./request";
import { troubleOf, type Warehouse } from "./warehouse/warehouse";

export type UseConnection = <Result>(name: string, use: (warehouse: Warehouse) => Promise<Result>) => Promise<Result>;

export interface Others {
  /** The folder that the contract's paths are relative to, and the files of each other source that it names. */
  base: string;
  otherFiles: Map<Source, SourceFile[]>;
  useConnection?: UseConnection;
}

function otherSourceOf(rule: Rule): Source[] {
  return rule.test === "references" ? [rule.source] : rule.test === "reconcile" ? [rule.reconciliation.against] : [];
}

export function othersOf(
  {
    contract,
    base,
    limits,
    findConnection,
    signal,
  }: Pick<CheckRequest, "contract" | "base" | "limits" | "findConnection" | "signal">,
  rules: Rule[],
): Required<Others> {
  return {
    base,
    otherFiles: new Map(rules.flatMap(otherSourceOf).map((other) => [other, findFiles(other, base)])),
    async useConnection(name, use) {
      const { withWarehouse } = await import("./warehouse/open");
      const options = { timeoutMs: limits.seconds * 1000, timezone: contract.timezone, signal };
      return withWarehouse(await findConnection(name), options, use).catch((error: Error) => {
        // Trouble over there costs only the rule that reads it.
        throw troubleOf(error) ? new SluiceError("invalid", error.message) : error;
      });
    },
  };
}

export function withOtherWarehouse<Result>(
  { useConnection }: Others,
  name: string,
  use: (warehouse: Warehouse) => Promise<Result>,
): Promise<Result> {
  if (!useConnection) throw new SluiceError("invalid", `The connection ${name} cannot be used here.`);
  return useConnection(name, use);
}
