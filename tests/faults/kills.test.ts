// SLUICE_TEST_KILLS says how many kills each store gets, and SLUICE_TEST_SEED chooses their moments.
import { copyFileSync, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { randomFrom } from "../support/profiles";
import { newStoreOnPostgres } from "../support/workers";
import { startWorkload } from "./support/workload";

/** Kills take turns at these, since chance alone would seldom hit a short step. Each has the sign that one did hit. */
const AIMS = Object.entries({
  alert: "kills during alert",
  delivery: "releases left with their file in the target",
  repair: "repairs left running",
  import: "kills during import",
  release: "releases left running",
  answer: "kills just after an answer",
  runs: "kills during runs",
  lineage: "kills during lineage",
  lineageAnswer: "kills just after an answer to an event",
  anything: "kills",
});
/** The aims that follow an answer, with the kind of call that it is to. */
const ANSWERS = { answer: "runs", lineageAnswer: "lineage" };
const KILLS = Number(process.env.SLUICE_TEST_KILLS || AIMS.length);
/** For the aims that every kill so far has missed. */
const SPARE_KILLS = 20;
const SEED = Number(process.env.SLUICE_TEST_SEED || 1);

/** A batch's file has just reached its target, and the store does not know yet. */
async function untilDelivery({ clients, loads }, kill) {
  let killed;
  const watchers = loads.feeds.map(({ target }) =>
    watch(target, (_, name) => {
      if (name.startsWith("batch-")) killed ??= kill();
    }),
  );
  await clients.until(() => killed !== undefined, "a delivery").finally(() => watchers.map((each) => each.close()));
  await killed;
}

async function killDuring(aim, workload, random, kill) {
  const { clients } = workload;
  if (aim === "delivery") return untilDelivery(workload, kill);
  // A write that is acknowledged before it is stored would be lost here.
  if (aim in ANSWERS) return new Promise((resolve) => clients.onNextAnswer(ANSWERS[aim], () => resolve(kill())));
  const isAtIt = () => aim === "anything" || clients.kindsUnderWay().includes(aim);
  await sleep(random() * 1500);
  do {
    await clients.until(isAtIt, aim);
    await sleep(random() * (clients.durations.get(aim) ?? 200));
  } while (!isAtIt());
  return kill();
}

/** What a restarted server finds half done, before any client has called it. */
async function findUnfinished({ loads, server }) {
  const ids = loads.feeds.flatMap(({ action }) => action ?? []);
  const actions = await Promise.all(ids.map((id) => server.api.get(`quarantine/actions/${id}`)));
  return actions
    .filter(({ state }) => state === "running")
    .flatMap(({ id, kind, batch }) => {
      const isDelivered = loads.feeds.some(({ target }) => readdirSync(target).includes(`batch-${batch?.id}.parquet`));
      return [`${kind}s left running`, ...(isDelivered ? ["releases left with their file in the target"] : [])].map(
        (what) => ({ id, what }),
      );
    });
}

test.concurrent.for(["SQLite", "PostgreSQL"])(
  `on %s, ${KILLS} kills under load lose nothing that was acknowledged, and deliver nothing twice`,
  { timeout: 600_000 + KILLS * 30_000 },
  async (store, context) => {
    const { expect } = context;
    const env = store === "PostgreSQL" ? await newStoreOnPostgres() : {};
    const workload = await startWorkload(context, { env, seed: SEED, withAlerts: true });
    const { clients, loads, lineage, paging } = workload;
    const random = randomFrom(SEED);
    const hits = new Map();
    const hit = (what, which) => hits.set(what, (hits.get(what) ?? new Set()).add(which));
    const missed = () => AIMS.filter(([, sign]) => !hits.has(sign));

    for (let number = 0; number < KILLS || (missed().length > 0 && number < KILLS + SPARE_KILLS); number++) {
      const [aim, sign] = number < KILLS ? AIMS[number % AIMS.length] : missed()[0];
      await killDuring(aim, workload, random, async () => {
        hit("kills", number);
        if (aim in ANSWERS) hit(sign, number);
        for (const kind of clients.kindsUnderWay()) hit(`kills during ${kind}`, number);
        const ended = workload.server.stop("SIGKILL");
        paging.dropHeld();
        // Its log is empty of errors, and it was the signal that ended it.
        expect(await ended).toMatchObject({ code: null, stderr: expect.not.stringMatching(/"level":50|Error/) });
      });
      await workload.startAgain();
      for (const { what, id } of await findUnfinished(workload)) hit(what, id);
      clients.resume(workload.server.api);
      if (number % 10 === 9) console.log(`${store}: ${number + 1} of ${KILLS} kills`);
    }
    await workload.verify();
    expect(clients.refusals).toEqual([]);

    const landed = Object.fromEntries([...hits].map(([what, { size }]) => [what, size]).sort());
    const counts = { ...landed, ...loads.found, ...loads.counts(), ...lineage.counts(), ...paging.counts() };
    console.log(store, counts);
    expect(missed()).toEqual([]);
    expect(counts["alerts sent again"]).toBeGreaterThan(0);

    // The checks themselves notice a batch that came twice, and a run that was acknowledged but is not there.
    const { target, dataset } = loads.feeds.find(({ released }) => released.length > 0);
    const batch = readdirSync(target).find((name) => name.startsWith("batch-"));
    copyFileSync(join(target, batch), join(target, "again.parquet"));
    await expect(loads.verifyTargets()).rejects.toThrow(`rows in ${target}`);
    loads.note([{ dataset, id: "lost", rows: { received: 1, dropped: 0, quarantined: 0 } }]);
    await expect(loads.verifyLedgers(workload.server.api)).rejects.toThrow(`runs of ${dataset}`);
  },
);
