// Random sequences of everything that can happen to a queue, against a model of what each row's state must be.
// @module-tag long
import fc from "fast-check";
import { expect, test } from "vitest";
import { call, get, ok } from "../support/api";
import { act, ask, balancedLedger, dataset, killedAfter, newPipeline, rowsOf } from "../support/quarantine";
import { withEmptyStore } from "../support/store";

withEmptyStore();

const SEED = Number(process.env.MODEL_SEED ?? 20270102);
const STEPS = Number(process.env.MODEL_STEPS ?? 24);

const kinds = [
  "ingest",
  "ingest",
  "recheck",
  "resend",
  "repair",
  "repair",
  "repair",
  "undo",
  "release",
  "release",
  "discard",
  "pull",
  "recall",
];
const step = fc.record({
  kind: fc.constantFrom(...kinds),
  /** Which of the rows it is about. */
  picks: fc.array(fc.boolean(), { minLength: 7, maxLength: 7 }),
  which: fc.nat(),
  /** The server is killed after this many transactions. */
  killAt: fc.option(fc.integer({ min: 1, max: 10 }), { freq: 2 }),
});

/** A row's `state` is `accepted` or its state in its delivery's newest run. `sent` is its currency in the file. */
class Model {
  rows = [];
  /** Batches that wait, each a list of rows. */
  batches = [];

  /** A mended row takes the place of a released one. */
  mend(row) {
    Object.assign(row, { sent: "EUR", repaired: false, state: "accepted", delivered: false });
  }

  deliver(row) {
    Object.assign(row, { state: "released", delivered: true });
  }

  count(state) {
    return this.rows.filter((row) => row.state === state).length;
  }
}

test.each([
  { keyed: true, allowed: true },
  { keyed: false, allowed: true },
  { keyed: true, allowed: false },
  { keyed: false, allowed: false },
])("the ledger and the target hold after every step: %o", { timeout: 900_000 }, async ({ keyed, allowed }) => {
  const pipeline = newPipeline({ key: keyed ? ["id"] : undefined }, { allowed });
  const model = new Model();
  const send = (delivery) =>
    pipeline.load(
      delivery,
      model.rows.filter((row) => row.delivery === delivery).map(({ id, sent }) => `${id},1,${sent},a@x`),
    );
  const seed = SEED + 2 * Number(keyed) + Number(allowed);
  const steps = fc.sample(fc.noBias(step), { seed, numRuns: STEPS });

  for (const [number, { kind, picks, which, killAt }] of [{ ...steps[0], kind: "ingest" }, ...steps].entries()) {
    const picked = (rows) => rows.filter((_, index) => picks[index % picks.length] || index === which % rows.length);
    const chosen = picked(model.rows.filter(({ state }) => state === "pending"));
    const { delivery } = model.rows[which % model.rows.length] ?? {};
    async function onChosen(verb, body = {}) {
      const ids = (await rowsOf())
        .filter(({ values }) => chosen.some(({ id }) => String(id) === values.id))
        .map(({ id }) => id);
      const request = { ...body, filter: { ids }, key: `step ${number}` };
      if (killAt)
        await killedAfter(killAt, () =>
          ask(verb, { ...request, wait: 0 }).then(({ body }) => call("GET", `quarantine/actions/${body.id}?wait=60`)),
        );
      // What a client does when it gets no answer.
      return act(verb, request);
    }

    if (kind === "ingest") {
      for (const [index, isGood] of [true, false, false, ...picks.slice(0, 3)].entries())
        model.rows.push({
          id: number * 10 + index,
          delivery: `d${number}`,
          sent: isGood ? "EUR" : "eur",
          state: isGood ? "accepted" : "pending",
        });
      await send(`d${number}`);
    } else if (kind === "recheck") await send(delivery);
    else if (kind === "resend") {
      for (const row of picked(model.rows.filter((each) => each.delivery === delivery && each.sent === "eur")))
        model.mend(row);
      await send(delivery);
    } else if (kind === "repair" || kind === "undo") {
      await onChosen(kind, kind === "repair" ? { expression: { currency: "upper(currency)", amount: "amount" } } : {});
      for (const row of chosen) row.repaired = kind === "repair";
    } else if (kind === "discard") {
      await onChosen(kind, { reason: "A test." });
      for (const row of chosen) row.state = "discarded";
    } else if (kind === "release") {
      const { batch } = await onChosen(kind);
      const passing = chosen.filter(({ repaired, sent }) => repaired || sent === "EUR");
      if (allowed) passing.forEach((row) => void model.deliver(row));
      else if (passing.length > 0)
        model.batches.push({
          id: batch.id,
          rows: passing.map((row) => ({ row: Object.assign(row, { state: "releasing" }), sent: row.sent })),
        });
    } else if (kind === "pull") {
      if (killAt) await pipeline.pull({ acknowledges: false });
      await pipeline.pull();
      for (const { row, sent } of model.batches.splice(0).flatMap(({ rows }) => rows))
        if (row.sent === sent) model.deliver(row);
    } else if (model.batches.length > 0) {
      const { id, rows } = model.batches.pop();
      await ok("POST", `quarantine/batches/${id}/recall`, {});
      for (const { row, sent } of rows) if (row.sent === sent) row.state = "pending";
    }

    const where = `seed ${seed}, step ${number}: ${kind}`;
    const states = ["accepted", "pending", "releasing", "released", "superseded", "discarded"];
    expect(await balancedLedger(), where).toMatchObject({
      received: model.rows.length,
      ...Object.fromEntries(states.map((state) => [state, model.count(state)])),
    });
    const published = model.rows.filter(({ state, delivered }) => state === "accepted" || delivered);
    expect(await pipeline.target("id::INT, currency"), where).toEqual(published.map(({ id }) => [id, "EUR"]));
    expect((await rowsOf()).map(({ values }) => `${values.id} ${values.currency}`).sort(), where).toEqual(
      model.rows
        .filter(({ state }) => state === "pending")
        .map(({ id, repaired, sent }) => `${id} ${repaired ? "EUR" : sent}`)
        .sort(),
    );
    expect((await get(`quarantine/waiting?dataset=${dataset}`)).items, where).toHaveLength(model.batches.length);
  }
});
