// What every connector promises, on the real engines.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { collect } from "@/lib/engine/warehouse/connectors/driver";
import { openWarehouse, withWarehouse } from "@/lib/engine/warehouse/open";
import { makeCertificate } from "../support/certificate";
import { startRelay } from "../support/relay";
import { removeFolder, temporaryFolder } from "../support/server";
import { connectionTo, ENGINES, OPTIONS, withScratchSchema } from "../support/warehouses";

const ask = (engine, sql) => withWarehouse(connectionTo(engine), OPTIONS, ({ query }) => query(sql));
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 200 });
const newMark = () => `mark${randomUUID().slice(0, 8)}`;

const ENGINE = {
  postgresql: {
    slow: (mark) => `SELECT pg_sleep(100) AS ${mark}`,
    numbers: (count) => `SELECT generate_series(1, ${count}) AS n`,
    running: (mark) =>
      ask("postgresql", `SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%AS ' || '${mark}%'`),
    bytes: "'\\x00ff'::bytea",
    types: { double: "double precision", text: "text", timestamp: "timestamp", zoned: "timestamptz" },
  },
  trino: {
    slow: (mark) => `SELECT max(comment) AS ${mark} FROM tpch.sf100.orders`,
    numbers: (count) => `SELECT n FROM TABLE(sequence(1, ${count})) AS numbers (n)`,
    running: (mark) =>
      ask("trino", `SELECT 1 FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE '%AS ' || '${mark}%'`),
    bytes: "X'00ff'",
    types: { double: "double", text: "varchar", timestamp: "timestamp(6)", zoned: "timestamp(6) with time zone" },
  },
  databricks: {
    slow: (mark) => `SELECT max(md5(CAST(id AS string))) AS ${mark} FROM range(1, 2000000000, 1, 1)`,
    numbers: (count) => `SELECT id AS n FROM range(1, ${count + 1})`,
    async running(mark) {
      const { host, password } = new URL(connectionTo("databricks").url);
      return (
        await fetch(`http://${host}/running/${mark}`, { headers: { authorization: `Bearer ${password}` } })
      ).json();
    },
    bytes: "X'00ff'",
    types: { double: "double", text: "string", timestamp: "timestamp_ntz", zoned: "timestamp" },
  },
};

describe.each(ENGINES)("%s", (engine) => {
  const { slow, numbers, running, bytes, types } = ENGINE[engine];
  const scratch = withScratchSchema(engine);

  async function open(options = {}, connection = connectionTo(engine)) {
    const warehouse = await openWarehouse(connection, { ...OPTIONS, ...options });
    onTestFinished(warehouse.close);
    return warehouse;
  }

  test("every digit survives, and cells are spelt alike, in answers and in streams", async () => {
    const { query, stream, describe, dialect } = await open({ timezone: "Europe/Berlin" });
    const awkward = "tab\t line\n\r \\N \\\\ ' é 😀 [12345678901234567890]";
    const cases = [
      ["bigint", "-9223372036854775807", "integer"],
      ["bigint", "9007199254740993", "integer"],
      ["decimal(38,10)", "1234567890123456789012345678.0123456789", "decimal"],
      ["decimal(20,10)", "0.0000000000", "decimal"],
      [types.double, "0.30000000000000004", "float"],
      [types.double, "1e20", "float", "100000000000000000000"],
      [types.double, "1e-7", "float"],
      [types.double, "NaN", "float"],
      [types.double, "-Infinity", "float"],
      ["boolean", "false", "boolean"],
      ["date", "2026-03-04", "date"],
      [types.timestamp, "2026-03-29 02:30:00.100200", "timestamp", "2026-03-29T02:30:00.1002"],
      [types.timestamp, "2026-01-01 00:00:10", "timestamp", "2026-01-01T00:00:10"],
      [types.zoned, "2026-07-01 12:00:00.000001", "timestamp", "2026-07-01T12:00:00.000001+02:00"],
      [types.text, awkward, "text"],
      [types.text, "", "text"],
    ];
    const select = `SELECT ${cases.map(([type, text]) => `CAST(${dialect.quoteText(text)} AS ${type})`)}, ${bytes}, CAST(NULL AS date);`;
    const row = [...cases.map(([, text, , cell = text]) => cell), "\\x00ff", null];
    expect(await query(select)).toEqual([row]);
    expect(await collect(stream(select))).toEqual([row]);
    const columns = await describe(select);
    expect(columns.map(({ family }) => family)).toEqual([...cases.map(([, , family]) => family), "other", "date"]);
    expect(columns[2].storage).toMatch(/^(decimal|numeric)\(38,10\)$/);
  });

  test("nothing can be changed, and no error quotes a row, while the session goes on", async () => {
    const table = await scratch.create("kept", { email: "text" }, [["ada@example.com"]]);
    const { query, stream } = await open();
    for (const write of [
      `DROP TABLE ${table}`,
      `/* SELECT */ INSERT INTO ${table} VALUES ('x')`,
      `SELECT 1; COMMIT; DROP TABLE ${table}`,
      `SELECT 1) TO STDOUT; COMMIT; DROP TABLE ${table}; COPY (SELECT 1`,
      // These begin as a query does, so only the engine can stop them.
      `WITH x AS (SELECT 'x') INSERT INTO ${table} SELECT * FROM x`,
      ...(engine === "databricks" ? [] : [`EXPLAIN ANALYZE INSERT INTO ${table} VALUES ('x')`]),
    ]) {
      expect((await failureOf(query(write))).trouble, write).toMatch(/statement|denied/);
      expect((await failureOf(collect(stream(write)))).trouble, write).toMatch(/statement|denied/);
    }
    const cast = `SELECT CAST(email AS integer) FROM ${table}`;
    for (const error of [await failureOf(query(cast)), await failureOf(collect(stream(cast)))]) {
      expect(error).toMatchObject({ trouble: "statement", message: expect.stringMatching(/cast/i) });
      expect(error.message).not.toContain("ada@");
    }
    expect(await failureOf(query(`SELECT emial FROM ${table}`))).toMatchObject({
      trouble: "statement",
      message: expect.stringContaining("emial"),
    });
    expect(await query(`SELECT * FROM ${table}`)).toEqual([["ada@example.com"]]);
  });

  test("a write that fails does not quote the values that it was given", async () => {
    for (const select of ["SELECT CAST('ada@example.com' AS date)", "SELECT DATE 'ada@example.com'"]) {
      const { trouble, message } = await failureOf(scratch.run(select));
      expect(trouble).toBe("statement");
      expect(message).not.toContain("ada@");
    }
  });

  test("the signal, and closing, cancel the query in the engine", async () => {
    for (const ending of ["signal", "close"]) {
      const [stopping, mark] = [new AbortController(), newMark()];
      const { query, close } = await open({ signal: stopping.signal });
      const failure = failureOf(query(slow(mark)));
      await eventually(() => running(mark)).toHaveLength(1);
      await (ending === "signal" ? stopping.abort(new Error("It was closed.")) : close());
      expect((await failure).message).toContain("was closed");
      await eventually(() => running(mark)).toHaveLength(0);
    }
  });

  test("the timeout cancels the query in the engine", async () => {
    const mark = newMark();
    const { query } = await open({ timeoutMs: 1000 });
    expect(await failureOf(query(slow(mark)))).toMatchObject({
      trouble: "timeout",
      message: expect.stringContaining("1 s"),
    });
    await eventually(() => running(mark)).toHaveLength(0);
  });

  test("a stream gives every row once and in order, in pages, and leaving it frees the session", async () => {
    const count = engine === "databricks" ? 2500 : 200_000;
    const { query, stream } = await open();
    const pages = [];
    for await (const page of stream(`${numbers(count)} ORDER BY n DESC`)) pages.push(page);
    expect(pages.length).toBeGreaterThan(1);
    expect(pages.flat().join()).toBe(Array.from({ length: count }, (_, index) => count - index).join());
    expect(await collect(stream(`SELECT * FROM (${numbers(5)}) AS numbers WHERE n < 0`))).toEqual([]);

    const mark = newMark();
    for await (const _ of stream(
      `SELECT n AS ${mark} FROM (${numbers(engine === "databricks" ? count : 2e9)}) AS numbers`,
    )) {
      await expect(query("SELECT 1")).rejects.toThrow("while it streams");
      break;
    }
    await eventually(() => running(mark)).toHaveLength(0);
    expect(await Promise.all([query("SELECT 1"), query("SELECT 2")])).toEqual([[["1"]], [["2"]]]);
  });

  test("a lost connection is an error, in a stream and after it, and so is an engine that is down", async () => {
    const { connection, cut } = await startRelay(connectionTo(engine));
    const { query, stream } = await open({}, connection);
    const reading = (async () => {
      for await (const _ of stream(numbers(engine === "databricks" ? 2500 : 2e7))) cut();
    })();
    const down = { trouble: "down", message: expect.stringContaining(`Connection "${engine}" (127.0.0.1:`) };
    expect(await failureOf(reading)).toMatchObject(down);
    expect(await failureOf(query("SELECT 1"))).toMatchObject(down);
    expect((await failureOf(open({}, connection))).message).toContain("nothing is listening");
  });

  // PostgreSQL begins TLS its own way, and is tested in its own file.
  if (engine !== "postgresql")
    test("TLS is verified, against a given authority, unless that is turned off", async () => {
      const folder = temporaryFolder();
      onTestFinished(() => removeFolder(folder));
      const { name, url } = (await startRelay(connectionTo(engine), makeCertificate(folder))).connection;
      const selectOne = (address) => withWarehouse({ name, url: address }, OPTIONS, ({ query }) => query("SELECT 1"));
      const trusting = `${url}?sslrootcert=${join(folder, "cert.pem")}`;
      await expect(selectOne(`${url}?sslmode=verify-full`)).rejects.toThrow("not from a trusted authority");
      await expect(selectOne(trusting.replace("127.0.0.1", "localhost"))).rejects.toThrow("another host name");
      await expect(selectOne(`${connectionTo(engine).url}?sslmode=require`)).rejects.toThrow("does not speak TLS");
      expect(await selectOne(trusting)).toEqual([["1"]]);
      expect(await selectOne(`${url}?sslmode=no-verify`)).toEqual([["1"]]);
    });
});

describe("Trino", () => {
  const within = (suffix, options, use) =>
    withWarehouse({ name: "lake", url: connectionTo("trino").url + suffix }, { ...OPTIONS, ...options }, use);

  test("the URL's catalog and schema are the session's, and a worker does the work", async () => {
    await within("/tpch/tiny", {}, async ({ query }) => {
      expect(await query("SELECT count(*) FROM orders")).toEqual([["15000"]]);
      expect(await query("SELECT node_id, coordinator FROM system.runtime.nodes ORDER BY 1")).toEqual([
        ["coordinator", "true"],
        ["worker", "false"],
      ]);
    });
  });

  test("a query past the engine's memory limit has run out of resources", async () => {
    const grouping = ({ query }) => query("SELECT count(DISTINCT comment) FROM tpch.sf1.orders");
    expect((await failureOf(within("?session.query_max_memory_per_node=1kB", {}, grouping))).trouble).toBe("resources");
  });

  test("a time in an hour that its zone has twice is refused, not guessed", async () => {
    const at = (zone) => ask("trino", `SELECT TIMESTAMP '2026-10-25 01:30:00 UTC' AT TIME ZONE '${zone}'`);
    await expect(at("Europe/Berlin")).rejects.toThrow("AT TIME ZONE 'UTC'");
    expect(await at("America/St_Johns")).toEqual([["2026-10-24T23:00:00-02:30"]]);
  });
});

test("Databricks takes a service principal, and names a wrong secret or warehouse without the secret", async () => {
  const { name, url } = connectionTo("databricks");
  const selectOne = (address) => withWarehouse({ name, url: address }, OPTIONS, ({ query }) => query("SELECT 1"));
  expect(await selectOne(url.replace("token:", "principal:"))).toEqual([["1"]]);
  for (const [wrong, cause] of [
    [url.replace("token:", "token:x"), "Invalid access token"],
    [url.replace("token:", "principal:x"), "Client authentication failed"],
    [`${url}2`, "standin2 was not found"],
  ]) {
    const { trouble, message } = await failureOf(selectOne(wrong));
    expect({ trouble, message }).toEqual({ trouble: "down", message: expect.stringContaining(cause) });
    expect(message).not.toContain(new URL(url).password);
  }
});
