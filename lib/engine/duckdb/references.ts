import { allOf, quoteName } from "@/lib/engine/sql";
import type { RuleOf } from "@/lib/model/contract/rules";
import { labelOf } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { comparableWith, DUCKDB } from "./dialect";
import { type Reach, readOther } from "./read/other";

/** A FROM clause of the rows, called `ours`, whose k0.. are not in the source referred to. `storages` are the keys' types. */
export async function selectOrphans(
  reach: Reach,
  rule: RuleOf<"references">,
  rows: string,
  storages: (string | undefined)[],
): Promise<string> {
  const ours = storages.map(comparableWith);
  const declared = new Map(rule.theirColumns.map((name, index) => [name, ours[index] ?? {}]));
  const other = await readOther(reach, { source: rule.source, declared, mentioned: [] });
  const [label, [absent], { lines }] = [labelOf(rule.source), other.schema.missing, other.malformed];
  if (absent) throw new SluiceError("invalid", `${label} has no column named "${absent}".`);
  // The rows that refer to such a line would pass for orphans.
  if (lines > 0) throw new SluiceError("invalid", `${label} has ${counted(lines, "malformed line")}.`);
  const comparable = (value: string, index: number): string =>
    ours[index]?.type && ours[index].type !== "text" ? value : DUCKDB.asText(value);
  const sameKey = rule.theirColumns.map(
    (name, index) => `${comparable(`ours.k${index}`, index)} = ${comparable(`theirs.${quoteName(name)}`, index)}`,
  );
  return `FROM ${rows} ours ANTI JOIN ${other.relation} theirs ON ${allOf(sameKey)}`;
}
