// Another site can point its own name at this server's address (DNS rebinding), and its pages then count as ours.
import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { listSetting } from "@/lib/platform/settings";

/** Nobody outside can register these: a name with no dot, or one under a suffix kept for private networks. */
const PRIVATE_NAME = /^[^.]+$|\.(localhost|local|internal|svc|home\.arpa)$/;

function nameIn(host: string): string | undefined {
  return URL.parse(`http://${host}`)?.hostname.replace(/^\[|[\].]$/g, "");
}

/** Gives a guard that answers a request for a name that is not this server's, and says whether it did. */
export function guardHost({
  host: listeningOn,
  publicUrl,
}: {
  host: string;
  publicUrl?: string;
}): (request: IncomingMessage, response: ServerResponse) => boolean {
  const allowedHosts = listSetting("SLUICE_ALLOWED_HOSTS");
  const own = new Set([listeningOn, ...allowedHosts, ...(publicUrl ? [new URL(publicUrl).host] : [])].map(nameIn));
  return ({ headers: { host = "" }, url }, response) => {
    const name = nameIn(host);
    // A load balancer's probe may send any name, or none.
    if (url === "/api/health" || (name && (isIP(name) || own.has(name) || PRIVATE_NAME.test(name)))) return false;
    const message = `Sluice does not answer to the name "${name ?? host}". Set SLUICE_PUBLIC_URL to the address that people open, or add the name to SLUICE_ALLOWED_HOSTS.`;
    response.writeHead(403, { "content-type": "application/json", "cache-control": "no-store" });
    response.end(JSON.stringify({ error: { code: "forbidden", message } }));
    return true;
  };
}
