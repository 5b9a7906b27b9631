import { isFlag } from "@/lib/model/health/episodes";
import { MONITORS } from "@/lib/model/monitors";
import { DAY, MINUTE } from "@/lib/model/time";
import type { Found } from "@/lib/monitors/dataset/findings";
import { log } from "@/lib/platform/log";
import { insertRows, updateRows } from "@/lib/platform/store/bulk";
import { idList } from "@/lib/platform/store/dialect";
import { sql } from "@/lib/platform/store/statement";
import { type Changes, markChanged } from "@/lib/services/health/changes";
import { readEpisodes, type StoredEpisode } from "@/lib/services/health/episodes";
import type { Owed } from "@/lib/services/health/owed";
import type { Subject } from "./history";
import { readTold, type Watched, watch } from "./watch";

/** Reading a long history after every run would cost more than ingesting it, unless a verdict waits to be cleared. */
const BUSY = { runs: 2000, runsADay: 48, rest: 15 * MINUTE };

const RETRY_AFTER = 10 * MINUTE;

const EPISODE_COLUMNS = {
  datasetId: "int",
  type: "text",
  learned: "bool",
  since: "float",
  until: "float",
  because: "text",
  check: "text",
} as const;
const STATE_COLUMNS = {
  monitorAt: "float",
  monitorFrom: "float",
  monitorRestUntil: "float",
  learnedHours: "float",
  watched: "text",
  revision: "float",
} as const;

interface State extends Owed {
  id: number;
  monitorRestUntil: number | null;
  learnedHours: number | null;
  watched: string;
}

function sinceOf({ monitorFrom, monitorAt }: Owed, now: number): number {
  return Math.min(monitorFrom ?? now, monitorAt ?? now, now);
}

/** A history that a detector refuses must not keep every other dataset from being judged. */
function passOver({ id }: Subject): (error: Error) => undefined {
  return (error) => {
    if (!(error instanceof RangeError)) throw error;
    log.error({ datasetId: id, reason: error.message }, "a dataset's monitors failed, and will be tried again");
  };
}

function identityOf({ type, learned, since, until, because }: Found | StoredEpisode): string {
  return `${type} ${Boolean(learned)} ${since} ${until} ${because}`;
}

/** Where health differs. A flag changes none of it, and an episode that ended leaves the time before that as it was. */
function firstChange(added: Found[], removed: StoredEpisode[], now: number): number {
  const startOf = ({ type, since }: Found | StoredEpisode): string => `${type} ${since}`;
  const [before, after] = [new Set(removed.map(startOf)), new Set(added.map(startOf))];
  return [...added, ...removed]
    .filter(({ type }) => !isFlag(type))
    .reduce((first, episode) => {
      const goesOn = before.has(startOf(episode)) && after.has(startOf(episode));
      return Math.min(first, goesOn ? (episode.until ?? now) : episode.since);
    }, Infinity);
}

function stateAfter({ id, lastRunAt }: Subject, watched: Watched, episodes: Found[], now: number): State {
  const next = Math.min(...episodes.map(({ since }) => (since > now ? since : Infinity)));
  const stands = episodes.some(({ since, until }) => since <= now && until === null);
  const days = ((lastRunAt ?? 0) - watched.firstAt) / DAY;
  const isBusy = watched.runsRead > Math.max(BUSY.runs, BUSY.runsADay * days);
  return {
    id,
    monitorAt: Number.isFinite(next) ? next : null,
    monitorFrom: null,
    monitorRestUntil: isBusy && !stands ? Math.min(now + BUSY.rest, next) : null,
    learnedHours: watched.freshness.learnedHours,
    watched: watched.kinds.join(" "),
  };
}

/**
 * Runs the monitors of these datasets, and stores what differs. It stops after `budgetMs`, and gives those that it
 * has judged. Being in the transaction, it can never store a verdict that a newer run has outdated.
 */
export async function judgeDatasets(changes: Changes, datasetIds: number[], budgetMs = Infinity): Promise<number[]> {
  const { tx } = changes;
  const { now, revision } = tx;
  const started = performance.now();
  const datasets = await tx.query<Subject & State>(sql`
    SELECT id, owner, "intervalHours", "lastRunAt", sample, "heardAt", "monitorAt", "monitorFrom", "learnedHours", watched
    FROM "Dataset" WHERE id IN ${idList(datasetIds)}`);
  const toldOf = await readTold(tx, datasetIds);
  const storedOf = await readEpisodes(
    tx,
    datasets.map((dataset) => ({ id: dataset.id, time: sinceOf(dataset, now) })),
  );
  const states: (State & { revision: number })[] = [];
  const inserts: (Found & { datasetId: number })[] = [];
  const deletes: number[] = [];
  const judged = new Set(datasetIds);
  for (const dataset of datasets) {
    if (states.length > 0 && performance.now() - started > budgetMs) {
      judged.delete(dataset.id);
      continue;
    }
    const since = sinceOf(dataset, now);
    const watched = await watch(tx, dataset, toldOf(dataset), since, now).catch(passOver(dataset));
    if (!watched) {
      states.push({ ...dataset, monitorAt: now + RETRY_AFTER, monitorFrom: since, monitorRestUntil: null, revision });
      continue;
    }
    const episodes = MONITORS.flatMap((monitor) => watched[monitor].episodes);
    const isOwed = ({ until }: Found | StoredEpisode): boolean =>
      (until ?? Infinity) >= Math.max(since, watched.firstAt);
    const found = episodes.filter((episode) => episode.since <= now && isOwed(episode));
    const stored = (storedOf.get(dataset.id) ?? []).filter((episode) => episode.type !== "drift" && isOwed(episode));
    const [foundIds, storedIds] = [new Set(found.map(identityOf)), new Set(stored.map(identityOf))];
    const added = found.filter((episode) => !storedIds.has(identityOf(episode)));
    const removed = stored.filter((episode) => !foundIds.has(identityOf(episode)));
    const state = stateAfter(dataset, watched, episodes, now);
    if (state.learnedHours !== dataset.learnedHours) markChanged(changes, dataset.id, 0);
    if (state.watched !== dataset.watched) markChanged(changes, dataset.id);
    if (added.length + removed.length > 0) markChanged(changes, dataset.id, firstChange(added, removed, now));
    states.push({ ...state, revision });
    inserts.push(...added.map((episode) => ({ ...episode, datasetId: dataset.id })));
    deletes.push(...removed.map(({ id }) => id));
  }
  if (deletes.length > 0) await tx.execute(sql`DELETE FROM "MonitorEpisode" WHERE id IN ${idList(deletes)}`);
  await insertRows(tx, "MonitorEpisode", EPISODE_COLUMNS, inserts);
  await updateRows(tx, "Dataset", STATE_COLUMNS, states);
  return [...judged];
}

/** For a change to what the monitors were told, which takes effect in its own transaction. */
export async function judgeAgain(changes: Changes, datasetId: number): Promise<void> {
  await changes.tx.execute(sql`UPDATE "Dataset" SET "monitorFrom" = 0 WHERE id = ${datasetId}`);
  await judgeDatasets(changes, [datasetId]);
}
