// Between the form's fields and a URL.
import { type ConnectionUrl, type Engine, formatHost, parseConnectionUrl } from "@/lib/model/connection";
import { formatOptions, formatUrl } from "@/lib/model/connection-url";
import { ENGINE_SPECS, type FieldKey } from "./engines";

export type Values = Partial<Record<FieldKey | "more" | "secret", string>> & { engine: Engine };

/** The user that stands before a Databricks access token. */
const TOKEN_USER = "token";

function optionKeys(engine: Engine): FieldKey[] {
  const { place, security } = ENGINE_SPECS[engine];
  return [...place, ...security].map(({ key }) => key).filter((key) => key.startsWith("option:"));
}

const nameOf = (key: FieldKey): string => key.replace("option:", "");

/** Throws for a text that is no connection's URL. */
export function valuesOf(text: string): Values {
  const { engine, user, password, hosts, path, options } = parseConnectionUrl(text);
  const hasPort = ENGINE_SPECS[engine].place.some(({ key }) => key === "port");
  const values: Values = {
    engine,
    host: hosts.map((host) => formatHost(hasPort ? { host: host.host } : host)).join(", "),
    port: hasPort ? hosts[0].port?.toString() : undefined,
    user: engine === "databricks" && user === TOKEN_USER ? "" : user,
    secret: password,
    path0: engine === "databricks" ? (options.get("http_path") ?? path.join("/")) : path[0],
    path1: engine === "trino" ? path[1] : undefined,
  };
  options.delete("http_path");
  for (const key of optionKeys(engine)) {
    values[key] = options.get(nameOf(key));
    options.delete(nameOf(key));
  }
  return { ...values, more: formatOptions(options) };
}

function hostsOf({ engine, host = "", port = "" }: Values): ConnectionUrl["hosts"] {
  // People copy a host from the browser's address bar.
  const names = host.split(/[\s,]+/).flatMap((name) => name.replace(/^\w+:\/\/|[/?#].*$/g, "") || []);
  const ending = port.trim() && !/:\d+$/.test(names.join()) ? `:${port.trim()}` : "";
  if (!/^(:\d{1,5})?$/.test(ending) || Number(port) > 65_535) throw new Error("The port must be a number up to 65535.");
  try {
    const { user, hosts } = parseConnectionUrl(`${engine}://${names.join()}${ending}`);
    if (!user) return hosts;
  } catch {}
  throw new Error(`The host must be a name like db.example.com${engine === "kafka" ? ":9092" : ""}, or an IP address.`);
}

/** Throws, naming the field at fault. */
export function urlOf(values: Values): ConnectionUrl {
  const { engine, secret = "", more = "" } = values;
  const [user = "", first = "", second = ""] = [values.user, values.path0, values.path1].map((text) => text?.trim());
  if (second && !first) throw new Error("A schema needs its catalog.");
  const chosen = optionKeys(engine).map((key): [string, string] => [nameOf(key), values[key]?.trim() ?? ""]);
  return {
    engine,
    user: user || (engine === "databricks" ? TOKEN_USER : ""),
    password: secret,
    hosts: hostsOf(values),
    path: (engine === "databricks" ? first.split("/") : [first, second]).filter(Boolean),
    options: new Map([...chosen.filter(([, value]) => value), ...new URLSearchParams(more.trim())]),
  };
}

export function textOf(values: Values): string {
  return formatUrl(urlOf(values));
}
