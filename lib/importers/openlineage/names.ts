import { fitName } from "@/lib/importers/foreign-text";
import { normaliseName } from "@/lib/model/names";
import type { Naming } from "./facts";

const STORAGE =
  /^(s3[an]?|gcs|gs|r2|abfss?|wasbs?|adl|oss|(web)?hdfs|viewfs|file|dbfs|kafka|pubsub|kinesis|s?ftp|https?)$/;
const SAME_STORAGE = new Map([
  ["s3a", "s3"],
  ["s3n", "s3"],
  ["gcs", "gs"],
]);

export interface DatasetId {
  namespace: string;
  name: string;
}

/** Namespaces are often connection strings, whose passwords and options must not become part of a name. */
function splitNamespace(namespace: string): { scheme: string; host: string; path: string } {
  const bare = namespace.toLowerCase().replace(/^jdbc:/, "");
  const [, scheme = "", rest = ""] = /^([a-z][a-z0-9+.-]*):(\/.*)?$/s.exec(bare) ?? [];
  if (!scheme) return { scheme: bare, host: "", path: "" };
  // In Azure's addresses, the part before the @ is the container.
  const address = /^(abfs|wasb)/.test(scheme) ? rest : rest.replace(/^\/\/[^?;]*@/, "//");
  const [, host = "", path = ""] = /^(?:\/\/([^/?;]*))?([^?;]*)/.exec(address) ?? [];
  return { scheme, host, path };
}

function tidy(name: string): string {
  return fitName(normaliseName(name));
}

/** `db.public.orders@host:5432`. Without the scheme, tools that spell one server differently agree. */
export function nameTable({ namespace, name }: DatasetId): Naming {
  const { scheme, host, path } = splitNamespace(namespace);
  const table = scheme.startsWith("arn:aws:glue") ? name.replace(/^table\//, "").replace("/", ".") : name;
  const shortName = tidy(table) || name;
  return { name: tidy(`${shortName}@${host || path || scheme}`), shortName };
}

/** A table by its name and server, and a file or topic by its URI. */
export function nameDataset(id: DatasetId): Naming {
  const { scheme, host, path } = splitNamespace(id.namespace);
  if (!STORAGE.test(scheme)) return nameTable(id);
  // A query string may be a signature that grants access.
  const name = id.name.replace(/\?[^=]*=.*/s, "");
  if (/^[a-z][a-z0-9]*:\/\//i.test(name)) return nameDataset({ namespace: name, name: "" });
  const steps = `${path}/${name}`.split("/").filter(Boolean);
  return { name: tidy(`${SAME_STORAGE.get(scheme) ?? scheme}:${host && `//${host}`}/${steps.join("/")}`) };
}
