// One statement through trino-client, over a transport that keeps digits, retries and can be aborted.
import { type QueryResult, Trino } from "trino-client";
import { cancelOnAbort } from "@/lib/engine/warehouse/connectors/driver";
import {
  basicAuthorization,
  httpClient,
  onOrigin,
  originOf,
  parseAnswer,
} from "@/lib/engine/warehouse/connectors/http";
import { tlsSettings } from "@/lib/engine/warehouse/connectors/network";
import type { WarehouseOptions } from "@/lib/engine/warehouse/warehouse";
import { SESSION_PREFIX, type WarehouseAddress } from "@/lib/model/warehouse-address";
import { parseExactly } from "./cells";
import { refusal, trinoError } from "./errors";

/** What trino-client asks of axios. */
interface AxiosRequest {
  method: string;
  url: string;
  data?: string;
  headers: { toJSON(): Record<string, string> };
}

export interface TrinoClient {
  results(sql: string, signal: AbortSignal): AsyncGenerator<QueryResult>;
  /** The open transaction's id, as Trino last told it. */
  transaction?: string;
  close(): void;
}

function authorizationOf({ user, password, options }: WarehouseAddress): Record<string, string> {
  if (!password) return {};
  return { Authorization: options.get("auth") === "token" ? `Bearer ${password}` : basicAuthorization(user, password) };
}

function sessionOf({ options }: WarehouseAddress): Record<string, string> {
  const properties = [...options].filter(([name]) => name.startsWith(SESSION_PREFIX));
  return Object.fromEntries(
    properties.map(([name, value]) => [name.slice(SESSION_PREFIX.length), encodeURIComponent(value)]),
  );
}

export async function trinoClient(address: WarehouseAddress, options: WarehouseOptions): Promise<TrinoClient> {
  const { send, close } = httpClient(await tlsSettings(address));
  const origin = originOf(address);
  const [catalog, schema] = address.path;
  const identity = { "X-Trino-User": address.user, ...authorizationOf(address) };
  const extraHeaders = {
    ...identity,
    "Content-Type": "text/plain; charset=utf-8",
    "X-Trino-Time-Zone": options.timezone,
    // Without it, times are rounded to milliseconds.
    "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
  };
  const client: TrinoClient = { results, close };

  async function* results(query: string, signal: AbortSignal): AsyncGenerator<QueryResult> {
    let next: string | undefined;

    async function adapter({ method, url, data, headers }: AxiosRequest): Promise<object> {
      const request = {
        method: method.toUpperCase(),
        url: onOrigin(origin, url),
        body: data,
        headers: headers.toJSON(),
      };
      const answer = await send({ ...request, signal });
      if (answer.status !== 200) throw refusal(answer);
      const result = parseAnswer<QueryResult>(answer, "Trino", parseExactly);
      next = result.nextUri;
      client.transaction = answer.headers["x-trino-started-transaction-id"]?.toString() ?? client.transaction;
      if (result.error) throw trinoError(result.id, result.error, options.writable);
      return { ...answer, data: result };
    }

    const trino = Trino.create({ source: "sluice", catalog, schema, session: sessionOf(address), extraHeaders });
    // It has no option for a transport, and its own rounds integers past 2^53.
    Object.assign((trino as unknown as { client: { clientConfig: object } }).client.clientConfig, { adapter });
    // Unlike trino-client's `cancel`, this needs no right to kill queries.
    const finish = cancelOnAbort(signal, async (patience) => {
      if (next) await send({ method: "DELETE", url: onOrigin(origin, next), headers: identity, signal: patience });
    });
    try {
      yield* await trino.query({ query, extraHeaders: { "X-Trino-Transaction-Id": client.transaction ?? "NONE" } });
    } finally {
      await finish(!next);
    }
  }

  return client;
}
