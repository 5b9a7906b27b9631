import { PrismaLibSql } from "@prisma/adapter-libsql";
import type Database from "libsql";
import { PrismaClient } from "@/lib/platform/generated/sqlite/client";
import type { Store } from "./current";
import { migrate } from "./migrate";
import { lockSqlite, unlockSqlite } from "./sqlite-file";
import type { Statement } from "./statement";

type AdapterClient = ReturnType<PrismaLibSql["createClient"]>;
type Client = AdapterClient & { executeWithin: AdapterClient["execute"] };

interface Prepared {
  statement: Database.Statement<unknown[]>;
  columns: string[];
  columnTypes: string[];
}

const PREPARED_KEPT = 500;

/**
 * The adapter's own client opens a connection for each transaction, which forgets PRAGMAs and leaks files.
 * This one keeps a single connection; the adapter's lock keeps other statements out of an open transaction.
 */
function clientOver(connection: Database.Database): Client {
  const cache = new Map<string, Prepared>();

  function prepare(text: string): Prepared {
    const statement = connection.prepare<unknown[]>(text);
    const columns = statement.columns();
    if (columns.length > 0) statement.raw(true);
    if (cache.size >= PREPARED_KEPT) cache.clear();
    return { statement, columns: columns.map(({ name }) => name), columnTypes: columns.map(({ type }) => type ?? "") };
  }

  async function execute({ sql, args }: { sql: string; args: unknown[] }): Promise<object> {
    const prepared = cache.get(sql) ?? prepare(sql);
    const { statement, columns, columnTypes } = prepared;
    const values = args.map((value) => (typeof value === "boolean" ? Number(value) : value));
    // A statement that throws stays out of the cache, since it may be left half run.
    cache.delete(sql);
    const rows = columns.length > 0 ? statement.all(values) : [];
    const rowsAffected = columns.length > 0 ? 0 : statement.run(values).changes;
    cache.set(sql, prepared);
    return { columns, columnTypes, rows, rowsAffected };
  }

  /** A full disk can make SQLite roll back by itself, and a statement that was queued would then commit alone. */
  async function executeWithin(statement: Parameters<typeof execute>[0]): Promise<object> {
    if (!connection.inTransaction) throw new Error("The transaction has ended");
    return execute(statement);
  }

  async function rollback(): Promise<void> {
    if (connection.inTransaction) connection.exec("ROLLBACK");
  }

  async function commit(): Promise<void> {
    try {
      connection.exec("COMMIT");
    } finally {
      await rollback();
    }
  }

  async function transaction(): Promise<object> {
    connection.exec("BEGIN IMMEDIATE");
    return { execute: executeWithin, commit, rollback };
  }

  return { execute, executeWithin, transaction, close: () => unlockSqlite(connection) } as unknown as Client;
}

export async function openSqlite(dataDir: string): Promise<Pick<Store, "prisma" | "inTransaction">> {
  const connection = lockSqlite(dataDir);
  const client = clientOver(connection);
  try {
    await migrate("sqlite", {
      run: async (script) => connection.exec(script),
      read: async (query) => connection.prepare(query).all() as { name: string }[],
    });
  } catch (error) {
    client.close();
    throw error;
  }
  const adapter = new PrismaLibSql({ url: "file:unused" });
  adapter.createClient = () => client;
  const prisma = new PrismaClient({ adapter });
  await prisma.$connect();
  const run = ({ text, values }: Statement): ReturnType<Client["execute"]> =>
    client.executeWithin({ sql: text, args: [...values] });
  return {
    prisma,
    inTransaction: {
      execute: async (statement) => (await run(statement)).rowsAffected,
      queryText: async (statement) => (await run(statement)).rows[0]?.[0] as string,
    },
  };
}
