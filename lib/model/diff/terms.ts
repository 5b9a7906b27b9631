import { columnsOf } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { clearedBy } from "@/lib/model/profile/mask";
import type { DiffTerms } from "@/lib/model/views/diffs";

export function termsOfContract(contract: Contract): DiffTerms {
  const { dataset, key = [], timezone } = contract;
  const cleared = clearedBy(contract);
  const masked = [...columnsOf(contract).keys()].filter((name) => !cleared.has(name));
  const text = [...columnsOf(contract)].flatMap(([name, { type }]) => (type === "text" ? name : []));
  return { dataset, key, timezone, text, cleared: [...cleared], masked };
}
