// A named way into another system. Its URL holds the secrets, so only the name is ever shown.
import * as z from "zod";
import { SluiceError } from "./errors";

export const WAREHOUSE_ENGINES = ["postgresql", "trino", "databricks"] as const;
export type WarehouseEngine = (typeof WAREHOUSE_ENGINES)[number];
export type Engine = WarehouseEngine | "kafka";

/** It has to fit the name of an environment variable. */
export const ConnectionName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z][a-z0-9_]{0,62}$/, "takes up to 63 letters, digits and underscores, and starts with a letter");

export interface Connection {
  name: string;
  url: string;
}

/** Throws, saying how to add it, when there is none of that name. */
export type FindConnection = (name: string) => Promise<Connection>;

const SCHEMES = new Map<string, Engine>([
  ["postgresql", "postgresql"],
  ["postgres", "postgresql"],
  ["trino", "trino"],
  ["databricks", "databricks"],
  ["kafka", "kafka"],
]);

export const URL_FORMS: Record<Engine, string> = {
  postgresql: "postgresql://USER:PASSWORD@HOST:5432/DATABASE",
  trino: "trino://USER:PASSWORD@HOST:443/CATALOG/SCHEMA",
  databricks: "databricks://token:TOKEN@HOST/WAREHOUSE_ID",
  kafka: "kafka://USER:PASSWORD@HOST:9092,HOST:9092",
};

export function engineOf(url: string): Engine {
  const engine = SCHEMES.get(/^\s*(\w+):\/\//.exec(url)?.[1]?.toLowerCase() ?? "");
  if (engine) return engine;
  throw new SluiceError(
    "invalid",
    "A connection's URL starts with postgresql://, trino://, databricks:// or kafka://.",
  );
}

/** A URL's parts, with their %-escapes undone. */
export interface ConnectionUrl {
  engine: Engine;
  user: string;
  password: string;
  /** Only Kafka takes more than one. An IPv6 address has no brackets. */
  hosts: [Host, ...Host[]];
  path: string[];
  options: Map<string, string>;
}

export interface Host {
  host: string;
  port?: number;
}

// `URL` takes no list of hosts, and reads a password with a / or # in it as a host, which would then be shown.
const URL_PARTS = /^\w+:\/\/(?:([^:/?#]*)(?::([^/?#]*))?@)?([^@/?#]*)(?:\/([^@?#]*))?(?:\?([^@#]*))?$/;
const HOST = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;

/** Its errors quote nothing of the URL, since a secret may have strayed into any part of a malformed one. */
export function parseConnectionUrl(url: string): ConnectionUrl {
  const engine = engineOf(url);
  const malformed = new SluiceError(
    "invalid",
    `The URL is not of the form ${URL_FORMS[engine]}. In a password or an option, write / as %2F, ? as %3F, # as %23, @ as %40 and % as %25.`,
  );
  const decode = (text: string): string => {
    try {
      return decodeURIComponent(text);
    } catch {
      throw malformed;
    }
  };
  const [, user = "", password = "", hostList = "", path = "", query = ""] = URL_PARTS.exec(url.trim()) ?? [];
  const [first, ...others] = hostList.split(",").map((text): Host => {
    const [, address, host = address, port] = HOST.exec(text) ?? [];
    if (!host || Number(port) > 65_535) throw malformed;
    return { host: host.toLowerCase(), port: port ? Number(port) : undefined };
  });
  if (!first || (others.length > 0 && engine !== "kafka")) throw malformed;
  return {
    engine,
    user: decode(user),
    password: decode(password),
    hosts: [first, ...others],
    path: path.split("/").filter(Boolean).map(decode),
    options: new Map(new URLSearchParams(query)),
  };
}

/** What may be shown of a URL. A part that it lacks is empty. */
export interface UrlDescription {
  engine: Engine;
  host: string;
  /** Trino's catalog and schema, or Databricks's warehouse. */
  database: string;
  user: string;
}

export function formatHost({ host, port }: Host): string {
  return `${host.includes(":") ? `[${host}]` : host}${port ? `:${port}` : ""}`;
}

export function describeUrl(url: string): UrlDescription {
  const { engine, hosts, path, user, password } = parseConnectionUrl(url);
  return {
    engine,
    host: hosts.map(formatHost).join(","),
    database: engine === "databricks" ? (path.at(-1) ?? "") : path.join("."),
    // Alone before the @, it is probably a misplaced token.
    user: engine === "databricks" && !password ? "" : user,
  };
}
