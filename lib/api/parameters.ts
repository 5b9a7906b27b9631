import { suggest } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import type { Endpoint } from "./endpoint";
import { ENDPOINTS } from "./endpoints/all";

const NAMES = new Set(ENDPOINTS.flatMap(({ input }) => Object.keys(input.shape)));

/**
 * A misspelt `environment` must not mean production. Another call's parameter is let through, so that a client can add
 * the same ones to every request.
 */
export function refuseUnknown(given: object, { input }: Endpoint): void {
  if (input.def.catchall) return;
  const unknown = Object.keys(given)
    .find((name) => !NAMES.has(name))
    ?.slice(0, 100);
  if (unknown === undefined) return;
  throw new SluiceError("invalid", `Unknown parameter "${unknown}".${suggest(unknown, Object.keys(input.shape))}`);
}
