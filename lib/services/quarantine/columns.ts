import { columnsOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";

/** The contract's first, and in its order. */
export function columnsInOrder(contract: Contract | undefined, columns: string[]): string[] {
  return [...new Set([...(contract ? columnsOf(contract).keys() : []), ...columns])];
}
