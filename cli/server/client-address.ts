import type { IncomingMessage } from "node:http";
import { isIPv6 } from "node:net";
import { SluiceError } from "@/lib/model/errors";

const IPV4 = /^\[?(?:::ffff:)?(\d+\.\d+\.\d+\.\d+)/i;

export function countProxies(publicUrl = ""): number {
  // Sluice speaks no TLS, so an https address proves a proxy. An http one may be the server's own.
  const proxies = Number(process.env.SLUICE_PROXIES?.trim() || URL.parse(publicUrl)?.protocol === "https:");
  if (Number.isInteger(proxies) && proxies >= 0) return proxies;
  throw new SluiceError("invalid", "SLUICE_PROXIES must be the number of proxies in front of Sluice, such as 1.");
}

/** One subscriber has a whole /64, and could take a new address from it for every guess. */
function networkOf(address: string): string {
  const [head = [], tail = []] = address.split("::").map((half) => half.match(/[\da-f]+/gi) ?? []);
  const groups = [...head, ...Array<string>(Math.max(0, 8 - head.length - tail.length)).fill("0"), ...tail];
  const prefix = groups.slice(0, 4).map((group) => Number.parseInt(group, 16).toString(16));
  return `${prefix.join(":")}::/64`;
}

/** Whom the rate limits count. Each proxy appends the address that it saw, and any before those are the client's own claims. */
export function clientAddress({ headers, socket }: IncomingMessage, proxies: number): string {
  const forwarded = `${headers["x-forwarded-for"] ?? ""}`.match(/[^,\s]+/g) ?? [];
  const seen = [...forwarded, socket.remoteAddress ?? "unknown"];
  const written = seen[Math.max(0, seen.length - 1 - proxies)] ?? "";
  // Some proxies add the port, which is new with every connection.
  const [, address = written] = IPV4.exec(written) ?? /^\[(.*)\]/.exec(written) ?? [];
  return isIPv6(address) ? networkOf(address) : address;
}
