// Takes in what one look sees of a schema's tables.
import { digest, fitName } from "@/lib/importers/foreign-text";
import { chunksOf, known } from "@/lib/model/collections";
import { normaliseName } from "@/lib/model/names";
import { CADENCES } from "@/lib/model/schemas/cadence";
import { judgeTable } from "@/lib/model/schemas/judge";
import { LOOK_PREFIX } from "@/lib/model/schemas/look-version";
import type { Sight } from "@/lib/model/schemas/state";
import { SCHEMA_LIMITS } from "@/lib/model/schemas/vocabulary";
import { DAY, HOUR } from "@/lib/model/time";
import { db } from "@/lib/platform/store/current";
import { idList, textList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { changeDatasets } from "@/lib/services/health/refresh";
import { nameOf, readStates, type Schema, type StoredTable } from "./find";
import { type Decide, type Named, placeOf, recordSteps, TABLES_PER_TRANSACTION } from "./record";
import type { Member } from "./roster";

const COUNTED_WITHIN = 35 * DAY;
/** As much work to store as one more table. */
const COMMITS_PER_TABLE = 6;

export interface Look {
  schema: Schema;
  startedAt: number;
  members: ReadonlyMap<string, Member>;
  /** The dataset of each table, known or new. */
  datasets: Map<string, string>;
  /** Ends the look, once its schema has been paused or removed. */
  cancel(): void;
  signal: AbortSignal;
}

/** As dbt and OpenLineage name them. Of tables that differ only in case, the lower-case one gets the plain name. */
export function nameNewTables({ schema, datasets }: Look, tables: string[]): void {
  const taken = new Set(datasets.values());
  const isPlain = (name: string): number => Number(name === name.toLowerCase());
  for (const name of tables.filter((each) => !datasets.has(each)).sort((a, b) => isPlain(b) - isPlain(a))) {
    const usual = normaliseName(`${nameOf(schema)}.${name}`);
    const mark = taken.has(fitName(usual + schema.suffix)) ? `~${digest(name).slice(0, 6).toLowerCase()}` : "";
    const dataset = fitName(usual + mark + schema.suffix);
    taken.add(dataset);
    datasets.set(name, dataset);
  }
}

async function findCountedElsewhere({ members }: Look, sights: Map<string, Sight>): Promise<Set<number>> {
  const ids = [...sights].flatMap(([name, sight]) =>
    sight.type === "seen" && sight.measure.method === "estimate" ? (members.get(name)?.datasetId ?? []) : [],
  );
  if (ids.length === 0) return new Set();
  const rows = await db().query<{ datasetId: number }>(sql`
    SELECT DISTINCT "datasetId" FROM "Run" WHERE "datasetId" IN ${idList(ids)} AND at > ${Date.now() - COUNTED_WITHIN}
      AND coalesce("dataVersion", '') NOT LIKE ${`${LOOK_PREFIX}%`} AND (total IS NOT NULL OR (mode = 'audit' AND received IS NOT NULL))`);
  return new Set(rows.map(({ datasetId }) => datasetId));
}

/** A stated interval makes checks overdue sooner. */
function heartbeatOf(member: Member | undefined): number {
  return Math.min(SCHEMA_LIMITS.heartbeat, ((member?.intervalHours ?? Infinity) * HOUR) / 2);
}

/** Most looks find nothing new, and then no transaction is made, so that no page has to read anything again. */
export async function takeSights(
  look: Look,
  sights: Map<string, Sight>,
  states?: Map<string, StoredTable>,
): Promise<void> {
  const { schema, members, datasets } = look;
  const stored = states ?? (await readStates(db(), schema.id, [...sights.keys()]));
  const countedElsewhere = await findCountedElsewhere(look, sights);
  const decide: Decide = (place, before, now) => {
    const member = members.get(place.table);
    const isCountedElsewhere = countedElsewhere.has(member?.datasetId ?? 0);
    return judgeTable(place, before, known(sights, place.table), {
      now,
      everyMs: member?.cadence.everyMs ?? CADENCES.ordinary,
      heartbeatMs: heartbeatOf(member),
      isCountedElsewhere,
    });
  };
  function hasNews(table: Named): boolean {
    const before = stored.get(table.name)?.state;
    const step = decide(placeOf(schema, table), before, Date.now());
    return step?.runs.length !== 0 || JSON.stringify(step.state) !== JSON.stringify(before);
  }
  const news = [...sights.keys()].map((name) => ({ name, dataset: known(datasets, name) })).filter(hasNews);
  const commits = Math.max(
    0,
    ...[...sights.values()].map((sight) => (sight.type === "seen" ? sight.commits.length : 0)),
  );
  for (const chunk of chunksOf(news, Math.ceil(TABLES_PER_TRANSACTION / (1 + commits / COMMITS_PER_TABLE)))) {
    await changeDatasets(async (changes) => {
      const isWanted = await changes.tx.prisma.monitoredSchema.count({ where: { id: schema.id, paused: false } });
      if (isWanted) await recordSteps(changes, schema, chunk, decide);
      else look.cancel();
    });
    look.signal.throwIfAborted();
  }
  const looked = [...sights].filter(([, { type }]) => type !== "busy" && type !== "unreachable").map(([name]) => name);
  if (looked.length === 0) return;
  await db().execute(sql`
    UPDATE "MonitoredTable" SET "lookedAt" = ${look.startedAt} WHERE "schemaId" = ${schema.id} AND name IN ${textList(looked)}`);
}
