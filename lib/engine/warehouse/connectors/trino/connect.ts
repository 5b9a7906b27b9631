import type { Columns, QueryResult } from "trino-client";
import { columnOf } from "@/lib/engine/warehouse/connectors/cells";
import { type Connect, collect, PARTING_MS } from "@/lib/engine/warehouse/connectors/driver";
import { type Cell, WarehouseError } from "@/lib/engine/warehouse/warehouse";
import { cellsOf } from "./cells";
import { trinoClient } from "./client";
import { TrinoError } from "./errors";

/** Trino forgets a transaction that has been idle for some minutes. */
const EXPIRED = "UNKNOWN_TRANSACTION";

export const connect: Connect = async (address, options, opening) => {
  const client = await trinoClient(address, options);

  async function execute(sql: string, signal: AbortSignal): Promise<void> {
    for await (const _ of client.results(sql, signal));
  }

  async function begin(signal: AbortSignal): Promise<void> {
    await execute("START TRANSACTION READ ONLY", signal);
    if (!client.transaction)
      throw new WarehouseError(
        "down",
        "no read-only transaction was begun. A proxy must pass on Trino's X-Trino- headers.",
      );
  }

  async function rollBack(): Promise<void> {
    if (client.transaction) await execute("ROLLBACK", AbortSignal.timeout(PARTING_MS)).catch(() => undefined);
    client.transaction = undefined;
  }

  async function* readOnly(sql: string, signal: AbortSignal, isRetry = false): AsyncGenerator<QueryResult> {
    if (!client.transaction) await begin(signal);
    let isSound = false;
    try {
      yield* client.results(sql, signal);
      isSound = true;
      return;
    } catch (error) {
      if (isRetry || !(error instanceof TrinoError) || error.errorName !== EXPIRED) throw error;
    } finally {
      // A statement that fails or is cancelled spoils its transaction, and Trino has no savepoints.
      if (!isSound) await rollBack();
    }
    yield* readOnly(sql, signal, true);
  }

  const results = options.writable ? client.results : readOnly;

  async function* stream(sql: string, signal: AbortSignal): AsyncGenerator<Cell[][]> {
    for await (const { data = [], columns = [] } of results(sql, signal)) yield cellsOf(data, columns);
  }

  try {
    await (options.writable ? execute("SELECT 1", opening) : begin(opening));
  } catch (error) {
    client.close();
    throw error;
  }

  return {
    stream,
    query: (sql, signal) => collect(stream(sql, signal)),
    async describe(select, signal) {
      let found: Columns = [];
      for await (const { columns } of results(`SELECT * FROM (${select}\n) LIMIT 0`, signal)) found = columns ?? found;
      return found.map(({ name, type }) => columnOf(name, type));
    },
    async close() {
      await rollBack();
      client.close();
    },
  };
};
