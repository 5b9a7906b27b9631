import { contractJsonSchema } from "@/lib/model/contract/json-schema";

export function printContractSchema(): void {
  console.log(JSON.stringify(contractJsonSchema(), null, 2));
}
