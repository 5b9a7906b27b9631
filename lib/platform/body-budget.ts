// Each body has a limit of its own, but enough of them at once would still fill the memory.
import { tryLater } from "@/lib/model/errors";
import { describeBytes, LIMITS } from "@/lib/model/limits";

const held = new Map<Request, number>();
let total = 0;

/** Notes that a request holds this many bytes, until `releaseBody`. Small ones are free, so that pages always work. */
export function holdBody(request: Request, bytes: number): void {
  const more = bytes - (held.get(request) ?? 0);
  if (bytes <= LIMITS.publicBytes || more <= 0) return;
  if (total + more > LIMITS.bufferedBytes)
    throw tryLater(`The server is at its limit of ${describeBytes(LIMITS.bufferedBytes)} of requests in memory.`, 1);
  held.set(request, bytes);
  total += more;
}

export function releaseBody(request: Request): void {
  total -= held.get(request) ?? 0;
  held.delete(request);
}
