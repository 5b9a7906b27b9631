import type { ConsumerType } from "@/lib/model/vocabulary";

const TYPES = new Map<string, ConsumerType>([
  ["analysis", "report"],
  ["ml", "model"],
  ["notebook", "notebook"],
  ["application", "application"],
]);

export function consumerTypeOf(exposureType: string | undefined): ConsumerType {
  return TYPES.get(exposureType?.toLowerCase() ?? "") ?? "dashboard";
}
