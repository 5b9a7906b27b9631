// Keys of a source that do not go together.
import type { Fault } from "./faults";
import type { Contract } from "./schema";
import type { Source } from "./source";

const FOR_FILES = ["format", "delimiter", "encoding", "skip", "multiline", "keepTotals"] as const;
const FOR_TABLES = ["fallback", "partition", "incremental"] as const;

function faultIn(source: Source): string | undefined {
  const { path, connection, table, topic } = source;
  const among = (keys: readonly (keyof Source)[]): string | undefined => keys.find((key) => source[key] !== undefined);
  if (path && connection) return "has both a path and a connection. Keep one";
  if (!path && !connection) return "needs a path, or a connection with a table";
  if (table && topic) return "has both a table and a topic. Keep one";
  if (connection ? !table && !topic : topic)
    return connection ? "needs a table on its connection" : "needs a connection for its topic";
  if (connection && among(FOR_FILES)) return `has ${among(FOR_FILES)}, which is only for files`;
  if (!(connection && table) && among(FOR_TABLES))
    return `has ${among(FOR_TABLES)}, which is only for a table on a connection`;
  if (source.partition && source.incremental) return "has both partition and incremental. Keep one";
  return source.fallback && source.fallback.connection === connection ? "falls back on its own connection" : undefined;
}

export function sourceFaults({ source, columns, expectations, reconcile }: Contract): Fault[] {
  const places: [PropertyKey[], Source | undefined][] = [
    [["source"], source],
    ...Object.entries(columns).map(([name, { references }]): [PropertyKey[], Source | undefined] => [
      ["columns", name, "references"],
      references,
    ]),
    ...expectations.map(({ references }, index): [PropertyKey[], Source | undefined] => [
      ["expectations", index, "references"],
      references,
    ]),
    ...reconcile.map(({ against }, index): [PropertyKey[], Source] => [["reconcile", index, "against"], against]),
  ];
  const faults = places.flatMap(([path, each]) => {
    const fault = each && faultIn(each);
    return fault ? { path, message: `${String(path.at(-1))} ${fault}` } : [];
  });
  const scoping = source?.partition ?? source?.incremental;
  const isPersonal = Object.entries(columns).some(
    ([name, { pii }]) => pii && name.toLowerCase() === scoping?.toLowerCase(),
  );
  return isPersonal
    ? [
        ...faults,
        {
          path: ["source"],
          message: `${scoping} is personal data, and its values would name the runs. Choose another column`,
        },
      ]
    : faults;
}
