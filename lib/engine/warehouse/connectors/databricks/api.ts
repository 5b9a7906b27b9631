// Signed calls to a workspace's REST API.
import {
  type Answer,
  basicAuthorization,
  httpClient,
  onOrigin,
  originOf,
  parseAnswer,
} from "@/lib/engine/warehouse/connectors/http";
import { tlsSettings } from "@/lib/engine/warehouse/connectors/network";
import { WarehouseError } from "@/lib/engine/warehouse/warehouse";
import type { WarehouseAddress } from "@/lib/model/warehouse-address";
import { refusal } from "./errors";

/** A result's chunk in cloud storage. */
export interface ExternalLink {
  external_link: string;
  http_headers?: Record<string, string>;
  next_chunk_internal_link?: string;
}

export interface Api {
  call<Body>(method: string, path: string, signal: AbortSignal, body?: object): Promise<Body>;
  download<Body>(link: ExternalLink, signal: AbortSignal): Promise<Body>;
  close(): void;
}

/** The user's name that goes with a personal access token. Any other is a service principal's client id. */
const PERSONAL = "token";
const RENEW_EARLY_SECONDS = 60;

function bodyOf<Body>(answer: Answer): Body {
  if (answer.status !== 200) throw refusal(answer);
  return parseAnswer<Body>({ ...answer, body: answer.body || "{}" }, "Databricks");
}

export async function workspaceApi(address: WarehouseAddress): Promise<Api> {
  const { user, password } = address;
  const origin = originOf(address);
  const tls = await tlsSettings(address);
  const workspace = httpClient(tls);
  // Storage has a public certificate unless a proxy replaces it, and is not shown the client's.
  const ca = tls.ca && [...process.getBuiltinModule("node:tls").rootCertificates, tls.ca.toString()];
  const storage = httpClient({ ca, rejectUnauthorized: tls.rejectUnauthorized });
  let token = password;
  let renewAt = user === PERSONAL ? Number.POSITIVE_INFINITY : 0;

  async function renewToken(signal: AbortSignal): Promise<void> {
    const answer = await workspace.send({
      method: "POST",
      url: onOrigin(origin, "/oidc/v1/token"),
      headers: {
        authorization: basicAuthorization(user, password),
        "content-type": "application/x-www-form-urlencoded",
      },
      body: "grant_type=client_credentials&scope=all-apis",
      signal,
    });
    const { access_token, expires_in } = bodyOf<{ access_token: string; expires_in: number }>(answer);
    token = access_token;
    renewAt = Date.now() + (expires_in - RENEW_EARLY_SECONDS) * 1000;
  }

  return {
    async call(method, path, signal, body) {
      if (Date.now() >= renewAt) await renewToken(signal);
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      return bodyOf(
        await workspace.send({ method, url: onOrigin(origin, path), headers, body: JSON.stringify(body), signal }),
      );
    },
    async download({ external_link, http_headers }, signal) {
      const url = new URL(external_link);
      if (url.protocol !== "https:" && address.tls !== "off")
        throw new WarehouseError("down", "Databricks offered the rows over plain HTTP, so they were not fetched.");
      // The link is a secret of its own: it takes no token, and no message quotes it.
      const answer = await storage.send({ method: "GET", url, headers: http_headers, signal });
      if (answer.status !== 200)
        throw new WarehouseError(
          "down",
          `the storage at ${url.host}, which holds the rows, answered HTTP ${answer.status}.`,
        );
      return bodyOf(answer);
    },
    close(): void {
      workspace.close();
      storage.close();
    },
  };
}
