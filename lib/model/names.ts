export const DEFAULT_ENVIRONMENT = "production";

const QUOTED_PART = /(^|\.)\s*(?:`((?:[^`]|``)*)`|"((?:[^"]|"")*)"|\[([^\]]*)\])\s*(?=\.|$)/g;

/** The one spelling of a dataset's name: names match without regard to case or quoting. */
export function normaliseName(name: string): string {
  return name
    .trim()
    .replace(QUOTED_PART, (_whole, dot: string, backticked?: string, quoted?: string, bracketed?: string) => {
      return dot + (backticked?.replaceAll("``", "`") ?? quoted?.replaceAll('""', '"') ?? bracketed);
    })
    .normalize("NFC")
    .toLowerCase();
}

/** What a dataset is grouped under: a table's catalog and schema, or a path's bucket or host. */
export function schemaOf(name: string): string {
  const location = /^[a-z][a-z0-9+.-]*:(\/\/[^/]*|(?=\/))/.exec(name);
  if (location) return location[0];
  const table = name.split("@")[0] ?? name;
  return table.slice(0, Math.max(0, table.lastIndexOf(".")));
}

const CONSUMER_PREFIX = "consumer:";

/** Consumers share the datasets' namespace, so their keys carry a prefix. Edges name a consumer by this key. */
export function consumerKey(id: string): string {
  return normaliseName(CONSUMER_PREFIX + id);
}

export function isConsumerKey(name: string): boolean {
  return name.startsWith(CONSUMER_PREFIX);
}

/** Owners and teams match by name, without regard to case. */
export function sameTeam(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
