// Which columns a reason is about.
import { columnsNamedBy, wordsIn } from "@/lib/engine/plan";
import { entryOf, known } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import { MALFORMED_TEXT, rulesOf, WELL_FORMED } from "@/lib/model/contract/rules";
import type { Offending } from "@/lib/model/quarantine/summary";
import type { Db } from "@/lib/platform/store/current";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { findCurrent } from "@/lib/services/contracts/find";

function asWords(name: string): string {
  return ` ${name
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .join(" ")} `;
}

interface Named {
  /** Columns for certain, even if a row has its null by leaving one out. */
  stated: string[];
  /** Words of its SQL, some of which are columns. */
  words: string[];
}

/** Where nothing states a check's columns, its name often does: `has_email` is about `email`. */
function columnsAbout(reason: string, named: Named | undefined, columns: string[]): string[] {
  if (!named) return columns.filter((column) => asWords(reason).includes(asWords(column)));
  const keys = new Set([...named.stated, ...named.words].map(columnKey));
  const present = columns.filter((column) => keys.has(columnKey(column)));
  return [
    ...present,
    ...named.stated.filter((name) => !present.some((column) => columnKey(column) === columnKey(name))),
  ];
}

function offendingBy(named: Map<string, Named>): Offending {
  const answers = new WeakMap<string[], Map<string, string[]>>();
  return (reason, columns) => {
    const byReason = answers.get(columns) ?? new Map<string, string[]>();
    answers.set(columns, byReason);
    return entryOf(byReason, reason, () => columnsAbout(reason, named.get(reason), columns));
  };
}

export async function readOffending(db: Db, datasetIds: number[]): Promise<Map<number, Offending>> {
  const named = new Map(
    datasetIds.map((id) => [id, new Map<string, Named>([[WELL_FORMED, { stated: [], words: [MALFORMED_TEXT] }]])]),
  );
  const checks = await db.query<{ datasetId: number; name: string; column: string }>(sql`
    SELECT "datasetId", name, "column" FROM "Check" WHERE "datasetId" IN ${idList(named.keys())} AND "column" IS NOT NULL`);
  for (const { datasetId, name, column } of checks) known(named, datasetId).set(name, { stated: [column], words: [] });
  const contracted = await db.query<{ datasetId: number }>(sql`
    SELECT DISTINCT "datasetId" FROM "ContractEntry" WHERE "datasetId" IN ${idList(named.keys())}`);
  for (const { datasetId } of contracted) {
    const current = await findCurrent(db, datasetId);
    for (const rule of current ? rulesOf(current.contract) : []) {
      const [stated, words] = [columnsNamedBy(rule), rule.test === "condition" ? wordsIn([rule.condition]) : []];
      if (stated.length + words.length > 0) known(named, datasetId).set(rule.name, { stated, words });
    }
  }
  return new Map(Array.from(named, ([id, columns]) => [id, offendingBy(columns)]));
}

export async function offendingIn(db: Db, datasetId: number): Promise<Offending> {
  return known(await readOffending(db, [datasetId]), datasetId);
}
