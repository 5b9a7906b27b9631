// Where a warehouse's URL leads, and how it is protected on the way.
import { type ConnectionUrl, parseConnectionUrl, URL_FORMS, type WarehouseEngine } from "./connection";
import { SluiceError } from "./errors";
import { isLoopback } from "./hosts";

export type Tls = "verified" | "unverified" | "off";

export interface WarehouseAddress extends Pick<ConnectionUrl, "user" | "password" | "path" | "options"> {
  engine: WarehouseEngine;
  host: string;
  port: number;
  tls: Tls;
}

/** libpq's weaker modes are read as the strongest: providers' URLs have them, and nobody chose to skip the check. */
const SSL_MODES = new Map<string, Tls>([
  ["verify-full", "verified"],
  ["verify-ca", "verified"],
  ["require", "verified"],
  ["prefer", "verified"],
  ["allow", "verified"],
  ["no-verify", "unverified"],
  ["disable", "off"],
]);

/** Before the name of a session property of Trino's. */
export const SESSION_PREFIX = "session.";

export const TLS_OPTIONS = ["sslmode", "sslrootcert", "sslcert", "sslkey"];
const COMMON_OPTIONS = [...TLS_OPTIONS, "connect_timeout"];

const OPTIONS: Record<WarehouseEngine, string[]> = {
  postgresql: [...COMMON_OPTIONS, "options", "application_name", "channel_binding"],
  trino: [...COMMON_OPTIONS, "auth", `${SESSION_PREFIX}NAME`],
  databricks: [...COMMON_OPTIONS, "catalog", "schema", "http_path"],
};

function refuse(message: string): never {
  throw new SluiceError("invalid", message);
}

export function tlsOf(host: string, options: Map<string, string>): Tls {
  const mode = options.get("sslmode");
  if (mode === undefined)
    return isLoopback(host) && !TLS_OPTIONS.some((name) => options.has(name)) ? "off" : "verified";
  return SSL_MODES.get(mode.toLowerCase()) ?? refuse("sslmode takes verify-full, no-verify or disable.");
}

function checkOptions(engine: WarehouseEngine, options: Map<string, string>): void {
  for (const name of options.keys()) {
    if (!OPTIONS[engine].includes(name.replace(/^session\.[\w.]+$/, `${SESSION_PREFIX}NAME`)))
      refuse(`The URL has an unknown option "${name.slice(0, 24)}". It takes ${OPTIONS[engine].join(", ")}.`);
  }
  if (!/^\d{1,4}$/.test(options.get("connect_timeout") ?? "0"))
    refuse("connect_timeout takes whole seconds, up to 9999.");
  if (!["password", "token", undefined].includes(options.get("auth"))) refuse("auth takes password or token.");
}

function pathOf({ engine, path, options }: ConnectionUrl): string[] {
  // A warehouse's page shows its id at the end of an HTTP path.
  const whole = (options.get("http_path") ?? path.join("/")).replace(/^\/?sql\/1\.0\/(warehouses|endpoints)\//, "");
  if (engine === "databricks")
    return /^[\w-]+$/.test(whole) ? [whole] : refuse(`The URL needs a SQL warehouse's id: ${URL_FORMS[engine]}.`);
  return path.length > (engine === "trino" ? 2 : 1)
    ? refuse(`The URL's path is too long: ${URL_FORMS[engine]}.`)
    : path;
}

/** Throws for a URL that could not work or would expose its secret. It connects to nothing. */
export function warehouseAddress(text: string): WarehouseAddress {
  const url = parseConnectionUrl(text);
  const { engine, user, password, options } = url;
  if (engine === "kafka") refuse("This is a Kafka connection, which has no tables.");
  checkOptions(engine, options);
  if (!user) refuse(`The URL needs a user: ${URL_FORMS[engine]}.`);
  if (engine === "databricks" && !password)
    refuse("The URL needs token:TOKEN, or a service principal's CLIENT_ID:SECRET, before its @.");
  const [{ host, port }] = url.hosts;
  const tls = tlsOf(host, options);
  if (tls === "off" && password && engine !== "postgresql" && !isLoopback(host))
    refuse(`Over plain HTTP, anyone on the way to ${host} could read the URL's secret. Remove sslmode=disable.`);
  const usualPort = engine === "postgresql" ? 5432 : tls === "off" ? 8080 : 443;
  return { engine, user, password, options, host, port: port ?? usualPort, tls, path: pathOf(url) };
}
