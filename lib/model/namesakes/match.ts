// Which datasets may be one table, from their names alone. A merge cannot be undone, so a name that fits two tables gets none.
import { compareText, groupBy } from "@/lib/model/collections";
import { areApart, type Reading, readName, wordsAround } from "./reading";

export interface Named {
  id: number;
  name: string;
  servers?: string[];
}

export interface Match {
  from: Named;
  into: Named;
  reason: string;
  /** `from` is only a table's name, without a schema. */
  isBare: boolean;
}

type Table = Reading & { dataset: Named };
type Index = Record<"byName" | "byLabel", Map<string | undefined, Table[]>>;

/** What people add to a table's name when they label an asset or a data frame. */
const LABEL = /[_ -](asset|table|df|dataframe)$/;
/** A name that more tables end in than this says too little, and comparing them all would be slow. */
const MOST_NAMESAKES = 50;

const labelOf = (parts: string[]): string => `${parts.at(-2)}_${parts.at(-1)}`;
const endsIn = (parts: string[], ending: string[]): boolean =>
  ending.every((part, position) => part === parts[parts.length - ending.length + position]);

/** Tables by the last part of their names, and by the last two joined as in a label: `silver_orders`. */
function indexOf(tables: Table[]): Index {
  const qualified = tables.filter(({ parts }) => parts.length > 1);
  return {
    byName: groupBy(tables, ({ parts }) => parts.at(-1)),
    byLabel: groupBy(qualified, ({ parts }) => labelOf(parts)),
  };
}

function endingIn(index: Index, ending: string[]): Table[] {
  const near = (ending.length > 1 ? index.byLabel.get(labelOf(ending)) : index.byName.get(ending[0])) ?? [];
  return near.length > MOST_NAMESAKES ? [] : near.filter(({ parts }) => endsIn(parts, ending));
}

/** The one table that these can be, if what stands around the name settles it. */
function theOnly(from: Table, fitting: Table[] = []): Table | undefined {
  if (fitting.length > MOST_NAMESAKES) return undefined;
  const possible = fitting.filter((other) => other !== from && !areApart(from, other));
  const fullest = possible.filter(
    (one) => !possible.some((other) => other.parts.length > one.parts.length && endsIn(other.parts, one.parts)),
  );
  if (fullest.length <= 1) return fullest[0];
  const words = new Set(wordsAround(from));
  const named = ({ parts }: Table): number => parts.slice(0, -1).filter((part) => words.has(part)).length;
  const [best, second] = fullest.sort((a, b) => named(b) - named(a));
  return best && second && named(best) > named(second) ? best : undefined;
}

function differsByPort(a: Table, b: Table): boolean {
  return a.servers.some((one) =>
    b.servers.some(
      (other) => other.replace(/:\d+$/, "") === one.replace(/:\d+$/, "") && /:\d+$/.test(one) !== /:\d+$/.test(other),
    ),
  );
}

function matchPath(path: Table, index: Index): [Table, string] | undefined {
  const ending = path.parts.slice(-2);
  const into = ending.length > 1 ? theOnly(path, endingIn(index, ending)) : undefined;
  return into && [into, `The path ends in the schema and name of this table, ${ending.join(".")}.`];
}

/** One name on two servers is two tables, unless the servers may be one. */
function matchTwin(table: Table, same: Table[]): [Table, string] | undefined {
  const first = same.find(({ dataset }) => !dataset.name.includes("@"));
  if (!first || first === table || areApart(table, first)) return undefined;
  if (differsByPort(table, first)) return [first, "The names are the same, and their servers differ only by a port."];
  const isPair = table.parts.length === 1 && same.length === 2;
  return isPair ? [first, "Two data sources have a table of this name, and no check in common."] : undefined;
}

function matchTable(table: Table, index: Index): [Table, string] | undefined {
  const fitting = endingIn(index, table.parts);
  const longer = fitting.filter(({ parts }) => parts.length > table.parts.length);
  if (longer.length > 0) {
    const into = theOnly(table, longer);
    const lacks = table.parts.length === 1 ? "schema" : "catalog";
    return into && [into, `${table.parts.join(".")} names no ${lacks}, and this is the only table that fits it.`];
  }
  if (fitting.length > 1) return matchTwin(table, fitting);
  // Only a name that someone chose as a label is read loosely. A table may really be called silver_orders.
  if (table.parts.length > 1 || table.servers.length === 0) return undefined;
  const [name = ""] = table.parts;
  const bare = name.replace(LABEL, "");
  const into = theOnly(table, index.byLabel.get(bare) ?? (bare === name ? [] : index.byName.get(bare)));
  return into && [into, `${name} reads like a label for this table, and fits no other.`];
}

export function matchNames(datasets: readonly Named[]): Match[] {
  const read = datasets.flatMap((dataset): Table[] => {
    const reading = readName(dataset.name, dataset.servers);
    return reading ? [{ dataset, isPath: reading.isPath, parts: reading.parts, servers: reading.servers }] : [];
  });
  const index = indexOf(read.filter(({ isPath }) => !isPath));
  const matches = read.flatMap((from) => {
    const [into, reason] = (from.isPath ? matchPath(from, index) : matchTable(from, index)) ?? [];
    const isBare = !from.isPath && from.parts.length === 1;
    return into && reason ? [{ from: from.dataset, into: into.dataset, reason, isBare }] : [];
  });
  return matches.sort((a, b) => compareText(a.into.name, b.into.name) || compareText(a.from.name, b.from.name));
}
