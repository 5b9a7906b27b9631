// HTTP for Trino and Databricks. `fetch` takes no certificate authority, and this follows no redirect with a secret.
import http from "node:http";
import https from "node:https";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectionOptions } from "node:tls";
import { createGunzip } from "node:zlib";
import { WarehouseError } from "@/lib/engine/warehouse/warehouse";
import { formatHost } from "@/lib/model/connection";
import type { WarehouseAddress } from "@/lib/model/warehouse-address";
import { networkError } from "./network";

export interface Request {
  method: string;
  url: URL;
  headers?: http.OutgoingHttpHeaders;
  body?: string;
  signal: AbortSignal;
}

export interface Answer {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: string;
}

export interface HttpClient {
  /** Tries again while the server says that it is busy. */
  send(request: Request): Promise<Answer>;
  close(): void;
}

/** An idle socket is dropped before a server or firewall would drop it unseen. */
const POOLING = { keepAlive: true, timeout: 4000 };
const ATTEMPTS = 8;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 30_000;
/** These promise that nothing was done. */
const BUSY = [429, 503];
/** After these, as after a broken socket, a statement that is posted again might run twice. */
const UNCERTAIN = [500, 502, 504];
const LOST_SOCKET_RETRIES = 2;

export function originOf(address: WarehouseAddress): string {
  return `${address.tls === "off" ? "http" : "https"}://${formatHost(address)}`;
}

/** A server's link is followed on the connection's own host and scheme, since the secret goes with it. */
export function onOrigin(origin: string, link: string): URL {
  const { pathname, search } = new URL(link, origin);
  return Object.assign(new URL(origin), { pathname, search });
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

export function parseAnswer<Body>(
  { body }: Answer,
  engine: string,
  parse: (text: string) => unknown = JSON.parse,
): Body {
  try {
    return parse(body) as Body;
  } catch {
    throw new WarehouseError("down", `the answer is not ${engine}'s. Check the URL's host and port.`);
  }
}

export function httpClient(tls: ConnectionOptions): HttpClient {
  const plain = new http.Agent(POOLING);
  const secure = new https.Agent({ ...tls, ...POOLING });

  async function exchange({ method, url, headers, body, signal }: Request): Promise<Answer> {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const [{ request }, agent] = url.protocol === "https:" ? [https, secure] : [http, plain];
      const usual = { "user-agent": "sluice", "accept-encoding": "gzip" };
      request(url, { method, agent, signal, headers: { ...headers, ...usual } }, resolve)
        .on("error", reject)
        .end(body);
    });
    const isZipped = response.headers["content-encoding"] === "gzip";
    const content = isZipped ? pipeline(response, createGunzip(), () => undefined) : response;
    return { status: response.statusCode ?? 0, headers: response.headers, body: await text(content) };
  }

  return {
    async send(request) {
      const isRepeatable = request.method !== "POST";
      for (let attempt = 1; ; attempt++) {
        let pause = FIRST_PAUSE_MS * 2 ** (attempt - 1);
        try {
          const answer = await exchange(request);
          const isPassing = BUSY.includes(answer.status) || (isRepeatable && UNCERTAIN.includes(answer.status));
          if (!isPassing || attempt === ATTEMPTS) return answer;
          const asked = Number(answer.headers["retry-after"]);
          if (asked >= 0) pause = Math.min(asked * 1000, LONGEST_PAUSE_MS);
        } catch (error) {
          const wasReset = (error as NodeJS.ErrnoException).code === "ECONNRESET";
          if (!isRepeatable || !wasReset || attempt > LOST_SOCKET_RETRIES) throw networkError(error);
        }
        await sleep(pause, undefined, { signal: request.signal });
      }
    },
    close(): void {
      plain.destroy();
      secure.destroy();
    },
  };
}
