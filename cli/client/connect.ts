import { readLocalServer, type Server } from "@/cli/local-server";
import { SluiceError } from "@/lib/model/errors";
import { readSettings } from "@/lib/platform/settings";
import { call } from "./call";

export function originOf(setting: string, source = "SLUICE_URL"): string {
  const url = URL.parse(setting);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new SluiceError("invalid", `${source} must look like https://sluice.example.com.`);
}

/** A server that was killed leaves its file, and another program may have its port by now. Only ours knows the token. */
function isRunning(local: Server): Promise<boolean> {
  return call<{ role?: string }>(local, {
    method: "GET",
    path: "/api/v1/me",
    signal: AbortSignal.timeout(30_000),
  }).then(
    ({ role }) => role === "admin",
    () => false,
  );
}

export function readToken(): string | undefined {
  const token = process.env.SLUICE_TOKEN?.trim();
  if (token && !/^[!-~]+$/.test(token)) {
    throw new SluiceError("invalid", "SLUICE_TOKEN holds a space or another character that no token has.");
  }
  return token;
}

/** The server named by SLUICE_URL and SLUICE_TOKEN, or else the one running on this machine's data folder. */
export async function connect(): Promise<Server> {
  const url = process.env.SLUICE_URL ? originOf(process.env.SLUICE_URL) : undefined;
  const token = readToken();
  if (url && token) return { url, token };
  const { dataDir } = readSettings();
  const local = readLocalServer(dataDir);
  // The local token is an admin's, and goes to the server that wrote it and nowhere else.
  if (url && url !== local?.url) {
    throw new SluiceError("unauthenticated", `SLUICE_URL needs SLUICE_TOKEN too. Make one at ${url}/settings/tokens.`);
  }
  if (local && (await isRunning(local))) return { url: local.url, token: token || local.token };
  throw new SluiceError(
    "unavailable",
    `Sluice is not running on ${dataDir}. Start it with \`sluice serve\`, or set SLUICE_URL and SLUICE_TOKEN.`,
  );
}
