import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { SluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import { MINUTE } from "@/lib/model/time";
import { installedPath } from "@/lib/platform/install";
import { noteOwnUrl } from "@/lib/platform/origin";
import { answerApi } from "./api";
import { countProxies } from "./client-address";
import { describeRequest, followEnvironment, setSecurityHeaders } from "./headers";
import { guardHost } from "./hosts";
import { queueReads } from "./read-queue";

const DRAIN_MS = 10_000;

interface WebOptions {
  host: string;
  port: number;
  dev: boolean;
  publicUrl?: string;
}

interface WebServer {
  /** How this machine reaches it. */
  url: string;
  stop(): Promise<void>;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

async function listen(server: Server, { host, port }: WebOptions): Promise<AddressInfo> {
  await once(server.listen(port, host), "listening").catch(({ code, message }: NodeJS.ErrnoException) => {
    if (code === "EADDRINUSE") {
      throw new SluiceError(
        "conflict",
        `Port ${port} is in use. Stop what is using it, or choose another with --port.`,
      );
    }
    throw new SluiceError("invalid", `Cannot listen on ${host}, port ${port}: ${message}. Check --host and --port.`);
  });
  return server.address() as AddressInfo;
}

function localUrl({ address, family, port }: AddressInfo): string {
  const host = address === "0.0.0.0" || address === "::" ? "127.0.0.1" : family === "IPv6" ? `[${address}]` : address;
  return new URL(`http://${host}:${port}`).origin;
}

async function startNext(httpServer: Server, url: string, dev: boolean): Promise<Handler> {
  Object.assign(process.env, {
    NODE_ENV: dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // Next would load a .env file now, and change settings that the store was already opened with.
    __NEXT_PROCESSED_ENV: "true",
  });
  const { default: next } = await import("next");
  const { hostname, port } = new URL(url);
  const app = next({ dev, dir: installedPath(), httpServer, hostname, port: Number(port || 80) });
  await app.prepare();
  return app.getRequestHandler();
}

export async function startWebServer(options: WebOptions): Promise<WebServer> {
  // Long enough for the largest upload on a slow line. Idle connections outlast a proxy's usual minute.
  const server = createServer({ requestTimeout: LIMITS.requestMinutes * MINUTE, keepAliveTimeout: 65_000 });
  const url = localUrl(await listen(server, options));
  noteOwnUrl(url);
  const starting = startNext(server, url, options.dev);
  const refusedHost = guardHost(options);
  const proxies = countProxies(options.publicUrl);
  const turnOf = queueReads();
  const answering = new Set<ServerResponse>();
  server.on("request", async (request, response) => {
    answering.add(response);
    response.once("close", () => answering.delete(response));
    describeRequest(request, proxies);
    followEnvironment(request, response);
    setSecurityHeaders(request, response, options);
    if (refusedHost(request, response)) return;
    const answer = request.url?.startsWith("/api/") ? answerApi : await starting;
    await turnOf(request);
    await answer(request, response);
  });
  await starting;

  async function stop(): Promise<void> {
    server.close();
    const answered = Promise.allSettled([...answering].map((response) => once(response, "close")));
    await Promise.race([answered, sleep(DRAIN_MS)]);
    server.closeAllConnections();
  }

  return { url, stop };
}
