// Quarantine tables and table targets, on the real engines.
import { writeFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { deliverToTable } from "@/lib/engine/release/table/deliver";
import { DIALECTS } from "@/lib/engine/warehouse/dialects/all";
import { collectQuarantine } from "@/lib/jobs/check/collect-quarantine";
import { targetTableOf } from "@/lib/model/contract/sections/target";
import { readContractFile } from "@/lib/platform/contract-file";
import { call, get, ok } from "../support/api";
import { act, ask, balancedLedger, dataset, killedAfter, newPipeline, rowsOf } from "../support/quarantine";
import { daysAgo, importLog, loads, update } from "../support/quarantine-tables";
import { storedRows } from "../support/state";
import { withEmptyStore } from "../support/store";
import {
  connectionTo,
  ENGINES,
  findTestConnection as findConnection,
  longOnLakehouse,
  withScratchSchema,
} from "../support/warehouses";

withEmptyStore();

const COLUMNS = { id: "bigint", amount: "decimal(12,2)", currency: "text", email: "text" };
const limits = { seconds: 100, memoryMib: 256 };
const stamp = (time) => time.replace("T", " ").replace("Z", "+00:00");
const AWKWARD = `it's \\ \${x}`;
let tables = 0;

function pipelineOn(engine, changes, options = undefined) {
  const pipeline = newPipeline({ target: undefined, ...changes }, options);
  vi.stubEnv(`SLUICE_CONNECTION_${engine.toUpperCase()}`, connectionTo(engine).url);
  const contract = () => readContractFile(pipeline.site.path("orders.yml"), undefined).contract;
  const sent = [];
  return {
    ...pipeline,
    sent,
    check: () => pipeline.check({ findConnection, limits }),
    collect: () =>
      collectQuarantine({
        contract: contract(),
        findConnection,
        timeoutMs: 100_000,
        post(door, body) {
          sent.push(...(JSON.parse(body).rows ?? []));
          return ok("POST", door, body);
        },
      }),
    /** Does all but the last step of `sluice quarantine pull`. `meanwhile` runs once its plan is kept. */
    async deliver(batch, meanwhile = async () => {}) {
      const [url, rowsFile] = [`quarantine/batches/${batch}`, pipeline.site.path("pulled.jsonl")];
      writeFileSync(rowsFile, await ok("POST", `${url}/pull`, {}));
      return deliverToTable({
        ...{ contract: contract(), table: targetTableOf(contract()), base: pipeline.site.folder },
        ...{ batch, rowsFile, limits, findConnection },
        findPlan: async () => (await ok("POST", `${url}/plan`, {})).plan,
        keepPlan: (plan) => ok("POST", `${url}/plan`, { plan }).then(meanwhile),
      });
    },
  };
}

for (const engine of ENGINES)
  describe(`on ${engine}`, longOnLakehouse(engine), () => {
    const scratch = withScratchSchema(engine);
    const list = (...items) => (engine === "databricks" ? `array(${items})` : `ARRAY[${items}]`);
    const listType = { postgresql: "text[]", trino: "array(varchar)", databricks: "array<string>" }[engine];
    const instant = (time) =>
      `CAST('${stamp(time)}' AS ${engine === "databricks" ? "timestamp" : "timestamp(6) with time zone"})`;

    test("a pipeline's quarantine table is pulled once, and released rows go to its re-entry table once", async () => {
      const extra = { placed: "timestamptz", tags: listType };
      const table = await scratch.create("orders", { ...COLUMNS, ...extra }, [[7, 1, "EUR", "a@x", null, null]]);
      const held = await scratch.create("held", { ...COLUMNS, ...extra, why: listType, at: "timestamptz" });
      const reentry = await scratch.create("reentry", { ...COLUMNS, ...extra });
      const text = DIALECTS[engine].quoteText(AWKWARD);
      const quarantine = (time, ...rows) =>
        scratch.run(
          `INSERT INTO ${held} VALUES ${rows.map(
            ([id, currency]) =>
              `(${id}, 0.10, '${currency}', ${text}, ${instant("2026-03-01T10:00:00.123456Z")}, ${list("'a b'")}, ${list("'has_email'", "'odd'")}, ${instant(time)})`,
          )}`,
        );
      const isUpper = {
        postgresql: "currency ~ '^[A-Z]+$'",
        trino: "regexp_like(currency, '^[A-Z]+$')",
        databricks: "currency RLIKE '^[A-Z]+$'",
      }[engine];
      const pipeline = pipelineOn(
        engine,
        {
          source: { connection: engine, table },
          target: { table: reentry },
          quarantineFrom: { table: held, reasons: "why", id: "id", time: "at" },
          expectations: [{ name: "upper", condition: isUpper, action: "quarantine" }],
        },
        { allowed: false },
      );
      await importLog(update(daysAgo(3), 99), update(daysAgo(1), 97));
      await quarantine(daysAgo(1, "02:01:00"), ["9007199254740993", "EUR"], [7, "EUR"], [8, "eur"]);
      await pipeline.check();
      expect(await pipeline.collect()).toMatchObject({ added: 3 });
      expect(await loads()).toEqual([
        [99, 0, 0],
        [100, 0, 3],
      ]);
      const { batch } = await act("release", { filter: {} });

      await quarantine(daysAgo(3, "02:01:00"), [9, "EUR"]);
      pipeline.sent.length = 0;
      expect(await pipeline.collect()).toMatchObject({ added: 1 });
      expect(pipeline.sent).toMatchObject([{ reasons: ["has_email", "odd"], values: { id: "9", amount: "0.10" } }]);
      expect(await loads()).toEqual([
        [100, 0, 1],
        [100, 0, 3],
      ]);

      const receipt = await pipeline.deliver(batch.id);
      expect(await pipeline.deliver(batch.id)).toEqual(receipt);
      expect(await ok("POST", `quarantine/batches/${batch.id}/acknowledge`, receipt)).toMatchObject({
        released: 1,
        superseded: 1,
        reasons: [{ name: "upper", rows: 1 }],
      });
      const columns = "id, amount, currency, email, placed, tags";
      const delivered = await scratch.run(`SELECT ${columns} FROM ${reentry}`);
      expect(delivered).toEqual(await scratch.run(`SELECT ${columns} FROM ${held} WHERE id > 9`));
      expect(delivered[0].slice(0, 4)).toEqual(["9007199254740993", "0.10", "EUR", AWKWARD]);
      expect(await balancedLedger()).toMatchObject({ received: 200, released: 1, superseded: 1, pending: 2 });
      if (engine !== "postgresql") return;

      // The pipeline has quarantined an earlier release of key 9 again.
      await scratch.run(`INSERT INTO ${reentry} (id, amount) VALUES (9, -1)`);
      const again = (await act("release", { filter: {} })).batch;
      await ok("POST", `quarantine/batches/${again.id}/acknowledge`, await pipeline.deliver(again.id));
      expect(await balancedLedger()).toMatchObject({ released: 1, superseded: 1, pending: 2 });
    }, 240_000);
  });

describe.each(["trino", "databricks"])("on %s, DQX's table", (engine) => {
  const scratch = withScratchSchema(engine);

  test("is pulled with the time in its reasons, and without their messages", async () => {
    const at = `TIMESTAMP '${daysAgo(1).replace("T", " ").replace("Z", " UTC")}'`;
    const broke =
      engine === "trino"
        ? `ARRAY[CAST(ROW('has_email', 'secret', ${at}) AS row(name varchar, message varchar, run_time timestamp(6) with time zone))]`
        : `array(named_struct('name', 'has_email', 'message', 'secret', 'run_time', ${at}))`;
    const table = `${scratch.schema}.dqx`;
    await scratch.run(
      `CREATE TABLE ${table} AS SELECT 1 AS id, ${broke} AS _errors, NULL AS _warnings UNION ALL SELECT 2, NULL, ${broke}`,
    );
    const pipeline = pipelineOn(engine, { quarantineFrom: { connection: engine, table, reasons: "_errors" } });
    await importLog(update(daysAgo(1), 99));
    expect(await pipeline.collect()).toMatchObject({
      added: 1,
      skipped: [{ reason: expect.stringContaining("only warnings") }],
    });
    expect(await loads()).toEqual([[100, 0, 1]]);
    expect(JSON.stringify(pipeline.sent)).not.toContain("secret");
  }, 120_000);
});

describe("on PostgreSQL", () => {
  const scratch = withScratchSchema("postgresql");
  const create = async (columns) => {
    const table = `${scratch.schema}.t${++tables}`;
    await scratch.run(`CREATE TABLE ${table} (${columns})`);
    return table;
  };
  const TARGET = "id bigint PRIMARY KEY, amount numeric(12,2), currency text, email text";

  /** Checks a staging table whose rows have a bad currency, and repairs that. */
  async function staged(rows, { target: columns = TARGET, changes = {}, allowed = true } = {}) {
    const source = await create("id text, amount text, currency text, email text");
    const target = await create(columns);
    await scratch.run(
      `INSERT INTO ${source} VALUES ${rows.map(([id, amount = 1, email = "a@x"]) => `('${id}', '${amount}', 'eur', '${email}')`)}`,
    );
    const contract = {
      source: { connection: "postgresql", table: source },
      mode: "load",
      target: { table: target },
      ...changes,
    };
    const pipeline = pipelineOn("postgresql", contract, { allowed });
    await pipeline.check();
    await act("repair", { filter: {}, set: { currency: "EUR" } });
    return {
      ...pipeline,
      table: target,
      rows: (what = "id") => scratch.run(`SELECT ${what} FROM ${target} ORDER BY 1`),
    };
  }

  test("the server inserts what passes, overwrites nothing, and sends back what the table would spoil or refuse", async () => {
    const { table, rows } = await staged(
      [[1], [2], ["02"], [3, "1.25"], [4, 1, "long-secret@x"], [5, "77"], [6, "x"], [7]],
      {
        target: `id bigint GENERATED ALWAYS AS IDENTITY, amount numeric(5,1) CHECK (amount < 50), currency text, email varchar(5),
        loaded timestamptz NOT NULL DEFAULT now()`,
      },
    );
    await scratch.run(`INSERT INTO ${table} (amount, currency, email) VALUES (9, 'USD', 'b@x')`);
    expect((await act("preview", { filter: {} })).verdict).toMatchObject({ passing: 3, superseded: 1, failing: 4 });
    const { batch } = await act("release", { filter: {} });
    expect(batch).toMatchObject({ released: 2, superseded: 1, returned: 5 });
    expect(await rows("id, amount, currency")).toEqual([
      ["1", "9.0", "USD"],
      ["2", "1.0", "EUR"],
      ["7", "1.0", "EUR"],
    ]);
    const reasons = (await rowsOf()).map(({ reasons }) => reasons.join());
    expect(reasons.sort()).toEqual([
      "amount_type",
      "amount_type",
      "email_type",
      expect.stringMatching(/^the target's own rules .*check/),
      "unique_key",
    ]);
    expect(JSON.stringify([batch, reasons])).not.toMatch(/secret|\b77\b/);
  });

  test("a unique rule counts the target's rows, within its where", async () => {
    const expectations = [
      { name: "known_currency", condition: "currency = 'EUR'", action: "quarantine" },
      { name: "one_each", unique: ["email"], where: "amount::int <> 0", action: "quarantine" },
    ];
    const { table, rows } = await staged(
      [
        [1, 1, "a@x"],
        [2, 1, "b@x"],
        [3, 1, "b@x"],
        [4, 0, "a@x"],
        [5, 1, "c@x"],
      ],
      { changes: { expectations } },
    );
    await scratch.run(`INSERT INTO ${table} VALUES (10, 1, 'EUR', 'a@x'), (11, 0, 'EUR', 'c@x')`);
    expect((await act("release", { filter: {} })).batch).toMatchObject({ reasons: [{ name: "one_each", rows: 2 }] });
    expect((await rows()).flat()).toEqual(["2", "4", "5", "10", "11"]);
  });

  // These are the transactions around the insert: before its plan is kept, with it, and with its receipt.
  test.each([5, 6, 7])(
    "a server that is killed after %i transactions reports what it wrote as released",
    async (last) => {
      const { table, rows } = await staged([[1], [2]]);
      await scratch.run(`INSERT INTO ${table} VALUES (1, 1, 'EUR', 'a@x')`);
      expect(await killedAfter(last, () => ask("release", { filter: {} }))).toBe(true);
      expect(await rows()).toEqual([["1"], ["2"]]);
      expect(await balancedLedger()).toMatchObject({ released: 1, superseded: 1 });
    },
  );

  test("a pull that dies before it writes is not taken for one that wrote, and two at once write each row once", async () => {
    const { table, rows, deliver } = await staged([[1], [2], [3]], {
      target: TARGET.replace("PRIMARY KEY", ""),
      allowed: false,
    });
    expect((await act("preview", { filter: {} })).verdict).toBeNull();
    const { batch } = await act("release", { filter: {} });
    expect(batch).toMatchObject({
      state: "waiting",
      because: expect.stringContaining("no folder that this server may use"),
    });
    await expect(deliver(batch.id, () => Promise.reject(new Error("Killed")))).rejects.toThrow("Killed");
    await scratch.run(`INSERT INTO ${table} VALUES (1, 5, 'USD', 'b@x')`);
    const [receipt, other] = await Promise.all([deliver(batch.id), deliver(batch.id)]);
    expect(other).toEqual(receipt);
    expect(await ok("POST", `quarantine/batches/${batch.id}/acknowledge`, receipt)).toMatchObject({
      released: 2,
      superseded: 1,
    });
    expect(await rows("id, currency")).toEqual([
      ["1", "USD"],
      ["2", "EUR"],
      ["3", "EUR"],
    ]);
  });

  test("one writer at a time has a batch", async () => {
    await staged([[1]], { allowed: false });
    const url = `quarantine/batches/${(await act("release", { filter: {} })).batch.id}`;
    expect((await call("POST", `${url}/plan`, {})).status).toBe(409);
    await ok("POST", `${url}/pull`, {});
    const answers = [];
    for (const writer of ["a", "b", "a"]) answers.push((await ok("POST", `${url}/plan`, { writer })).isYours);
    expect(answers).toEqual([true, false, true]);
  });

  test("a target that lacks a column gets nothing, and the rows go back to the queue", async () => {
    const { rows } = await staged([[1]], { target: "id bigint, amount numeric, currency text" });
    expect((await ask("release", { filter: {} })).text).toContain("has no column email");
    expect(await rows()).toEqual([]);
    expect(await balancedLedger()).toMatchObject({ pending: 1, releasing: 0 });
  });

  test("rows of a table are judged in its SQL on their way into a folder too", async () => {
    const expectations = [
      { name: "known_currency", condition: "currency = 'EUR' AND to_char(amount, 'FM9') = '1'", action: "quarantine" },
    ];
    const pipeline = await staged(
      [
        [1, 1],
        [2, 2],
      ],
      { changes: { expectations, target: { path: "out" } } },
    );
    expect((await act("release", { filter: {} })).batch).toMatchObject({ released: 1, returned: 1 });
    expect(await pipeline.ids()).toEqual([1]);
  });

  test("without reported loads a table's growth stands in, and a failed pull is an error until the next", async () => {
    const [table, held] = [await create(TARGET), await create("id int, why text, at timestamptz")];
    const from = { table: held, reasons: "why", time: "at" };
    const pipeline = pipelineOn("postgresql", { source: { connection: "postgresql", table }, quarantineFrom: from });
    async function load(first, good, bad) {
      await scratch.run(
        `INSERT INTO ${table} SELECT n, 1, 'EUR', 'a@x' FROM generate_series(${first}, ${first + good - 1}) n`,
        `INSERT INTO ${held} SELECT 1, 'a; b', now() FROM generate_series(1, ${bad})`,
      );
      await pipeline.check();
      await pipeline.collect();
    }
    await load(0, 97, 3);
    await load(100, 50, 0);
    await load(200, 198, 2);
    expect(await loads()).toEqual([
      [100, 0, 3],
      [50, 0, 0],
      [200, 0, 2],
    ]);

    pipeline.setContract({ quarantineFrom: { ...from, reasons: "wy" } });
    await expect(pipeline.collect()).rejects.toThrow('Did you mean "why"?');
    expect((await get(`datasets/${dataset}`)).health).toBe("unknown");
    pipeline.setContract({});
    await pipeline.collect();
    expect(await get(`datasets/${dataset}`)).toMatchObject({ health: "healthy", dropRate: 0.01 });

    await importLog(update(new Date(Date.now() - 170_000).toISOString(), 495));
    expect(await loads()).toEqual([[500, 0, 5]]);
    expect(await storedRows()).toHaveLength(5);
  });
});
