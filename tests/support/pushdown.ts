// Runs contracts on tables in the real engines.
import { selectAccepted } from "@/lib/engine/warehouse/check/accepted";
import { parseContract } from "@/lib/model/contract/parse";
import { newSite } from "./engine";
import { findTestConnection } from "./warehouses";

const COPIES = {
  postgresql: (count) => `generate_series(1, ${count})`,
  trino: (count) => `TABLE(sequence(start => 1, stop => ${count}))`,
  databricks: (count) => `range(${count})`,
};

export function check(contract, options = {}, site = newSite()) {
  return site.check(contract, { findConnection: findTestConnection, ...options });
}

export async function acceptedSql(contract, options = {}) {
  const { select } = await selectAccepted({
    contract: parseContract(JSON.stringify({ dataset: "shop.items", ...contract }), { name: "contract.yml" }).contract,
    base: ".",
    limits: { seconds: 100, memoryMib: 256 },
    findConnection: findTestConnection,
    ...options,
  });
  return select;
}

/** Gives functions that store `{ types, rows }` in a scratch schema, and that load it by a contract. */
export function tablesIn(scratch) {
  const saved = new Map();

  async function store({ types, rows }) {
    const name = `t${saved.size}`;
    if (rows.length < 1000) return scratch.create(name, types, rows);
    // A long list of values would take an engine minutes to parse, so the first row is copied there.
    const others = rows.filter((row) => String(row) !== String(rows[0]));
    const table = await scratch.create(name, types, others);
    await scratch.run(
      `INSERT INTO ${table} SELECT ${rows[0]} FROM ${COPIES[scratch.engine](rows.length - others.length)}`,
    );
    return table;
  }

  async function save(table) {
    if (!saved.has(table)) saved.set(table, await store(table));
    return { connection: scratch.engine, table: saved.get(table) };
  }

  /** `accepted` is read by the SELECT that `sluice sql` prints, where the load removed any row. */
  async function load(table, given, options = {}) {
    const contract = { mode: "load", ...given, source: { ...(await save(table)), ...given.source } };
    const result = await check(contract, options);
    const isCut = !result.stopped && result.rows && result.rows.accepted < result.rows.received;
    return { ...result, accepted: isCut ? await scratch.run(await acceptedSql(contract, options)) : undefined };
  }

  return { save, load };
}
