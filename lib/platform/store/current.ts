import { SluiceError } from "@/lib/model/errors";
import type { Prisma, PrismaClient } from "@/lib/platform/generated/sqlite/client";
import type { Statement } from "./statement";

export type Provider = "sqlite" | "postgresql";

export interface Store {
  provider: Provider;
  /** Both clients come from one schema, so one type serves. */
  prisma: PrismaClient;
  /** Straight to SQLite's one connection, so only for a transaction that holds it. Prisma would copy each value twice. */
  inTransaction?: Pick<Db, "execute" | "queryText">;
  /** The end of this process's queue of writes. */
  lastWrite: Promise<unknown>;
  /** PostgreSQL refused a write for lack of room, and has not been seen to have some since. */
  wasFull?: boolean;
  caches: Map<string, unknown>;
}

/** The store, or one transaction on it. */
export interface Db {
  prisma: Prisma.TransactionClient;
  query<Row>(statement: Statement): Promise<Row[]>;
  /** For a statement that gives one row, with one column named `text`. */
  queryText(statement: Statement): Promise<string>;
  /** Gives the number of rows changed. */
  execute(statement: Statement): Promise<number>;
}

// The server opens the store and the pages, which are bundled apart, find it here. A second client on the
// same SQLite file would freeze the process.
const shared = globalThis as { sluiceStore?: Store };

export function setStore(opened: Store | undefined): void {
  shared.sluiceStore = opened;
}

export function store(): Store {
  if (!shared.sluiceStore)
    throw new SluiceError("unavailable", "The store is not open. Start Sluice with `sluice serve`.");
  return shared.sluiceStore;
}

export function dbOver(prisma: Prisma.TransactionClient): Db {
  const textOf = ({ text }: Statement): string => {
    let position = 0;
    return store().provider === "sqlite" ? text : text.replaceAll("?", () => `$${++position}`);
  };
  return {
    prisma,
    async query<Row>(statement: Statement): Promise<Row[]> {
      const rows = await prisma.$queryRawUnsafe<Record<string, unknown>[]>(textOf(statement), ...statement.values);
      // PostgreSQL counts in 64 bits. No count of ours needs them.
      for (const row of rows) for (const name in row) if (typeof row[name] === "bigint") row[name] = Number(row[name]);
      return rows as Row[];
    },
    async queryText(statement: Statement): Promise<string> {
      const [{ text }] = await prisma.$queryRawUnsafe<[{ text: string }]>(textOf(statement), ...statement.values);
      return text;
    },
    execute: (statement) => prisma.$executeRawUnsafe(textOf(statement), ...statement.values),
  };
}

/** For reads and single writes. Inside a transaction use its own Db: this one would wait for it forever. */
export function db(): Db {
  return dbOver(store().prisma);
}
