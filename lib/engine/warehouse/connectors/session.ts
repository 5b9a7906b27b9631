// The rules that hold on every engine: one statement at a time, a time limit for each, and errors without secrets.

import { DIALECTS } from "@/lib/engine/warehouse/dialects/all";
import { troubleOf, type Warehouse, WarehouseError, type WarehouseOptions } from "@/lib/engine/warehouse/warehouse";
import { formatHost } from "@/lib/model/connection";
import { isSluiceError } from "@/lib/model/errors";
import type { WarehouseAddress } from "@/lib/model/warehouse-address";
import type { Connect } from "./driver";
import { kindOfStatement, withoutTerminator } from "./statements";

const CONNECT_SECONDS = 20;
/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 10_000;
/** A shorter password, such as `postgres`, is also a word of ordinary messages, and hiding it would give it away. */
const SHORTEST_HIDDEN = 12;

interface Watch {
  signal: AbortSignal;
  end(): void;
}

function watch(limitMs: number, late: () => WarehouseError, outer: (AbortSignal | undefined)[]): Watch {
  const control = new AbortController();
  const timer = setTimeout(() => control.abort(late()), limitMs);
  // A stream that its reader has dropped never ends its watch, whose timer would keep the process alive.
  control.signal.addEventListener("abort", () => clearTimeout(timer));
  const passOn = (): void => control.abort(outer.find((signal) => signal?.aborted)?.reason);
  for (const signal of outer) signal?.addEventListener("abort", passOn);
  if (outer.some((signal) => signal?.aborted)) passOn();
  return {
    signal: control.signal,
    end(): void {
      clearTimeout(timer);
      for (const signal of outer) signal?.removeEventListener("abort", passOn);
    },
  };
}

export async function startSession(
  name: string,
  address: WarehouseAddress,
  given: WarehouseOptions,
  connect: Connect,
): Promise<Warehouse> {
  const options = { ...given, timeoutMs: Math.min(given.timeoutMs, LONGEST_TIMER_MS) };
  const closing = new AbortController();
  const place = `Connection "${name}" (${formatHost(address)})`;

  function explain(error: unknown, signal: AbortSignal): unknown {
    if (signal.aborted) return signal.reason;
    const trouble = troubleOf(error);
    if (!trouble || !isSluiceError(error)) return error;
    const { password } = address;
    const message = password.length < SHORTEST_HIDDEN ? error.message : error.message.replaceAll(password, "…");
    return new WarehouseError(trouble, trouble === "down" ? `${place}: ${message}` : message);
  }

  async function within<Result>(
    { signal, end }: Watch,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    try {
      signal.throwIfAborted();
      return await work(signal);
    } catch (error) {
      throw explain(error, signal);
    } finally {
      end();
    }
  }

  const connectSeconds = Number(address.options.get("connect_timeout")) || CONNECT_SECONDS;
  const silent = (): WarehouseError => new WarehouseError("down", `${place}: no answer in ${connectSeconds} s.`);
  const driver = await within(watch(connectSeconds * 1000, silent, [options.signal]), (signal) =>
    connect(address, options, signal),
  );

  const late = (): WarehouseError =>
    new WarehouseError(
      "timeout",
      `The query on "${name}" was cancelled at its timeout of ${options.timeoutMs / 1000} s.`,
    );
  const watchStatement = (): Watch => watch(options.timeoutMs, late, [options.signal, closing.signal]);
  let queue: Promise<unknown> = Promise.resolve();
  let isStreaming = false;

  function admit(sql: string): string {
    // Waiting for its turn inside the stream's loop, it would wait for ever.
    if (isStreaming) throw new Error(`A statement was sent to "${name}" while it streams another's rows.`);
    if (!options.writable && kindOfStatement(sql) === "other")
      throw new WarehouseError("statement", "Sluice only reads here, so the statement must be a query.");
    return withoutTerminator(sql);
  }

  function inTurn<Result>(sql: string, work: (sql: string, signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const statement = admit(sql);
    const result = queue.then(() => within(watchStatement(), (signal) => work(statement, signal)));
    queue = result.catch(() => undefined);
    return result;
  }

  async function* inPages<Page extends { length: number }>(
    select: string,
    read: (select: string, signal: AbortSignal) => AsyncIterable<Page>,
  ): AsyncIterable<Page> {
    const statement = admit(select);
    isStreaming = true;
    await queue;
    const { signal, end } = watchStatement();
    try {
      signal.throwIfAborted();
      for await (const page of read(statement, signal)) {
        if (page.length > 0) yield page;
        signal.throwIfAborted();
      }
    } catch (error) {
      throw explain(error, signal);
    } finally {
      isStreaming = false;
      end();
    }
  }

  const { copy } = driver;
  return {
    name,
    engine: address.engine,
    dialect: DIALECTS[address.engine],
    query: async (sql) => inTurn(sql, driver.query),
    describe: async (select) => inTurn(select, driver.describe),
    stream: (select) => inPages(select, driver.stream),
    copy: copy && ((select): AsyncIterable<string> => inPages(select, copy)),
    async close() {
      if (closing.signal.aborted) return;
      closing.abort(new WarehouseError("down", `${place}: the session was closed.`));
      await queue;
      // The work is done, and an engine that misses the goodbye ends the session by itself.
      await driver.close().catch(() => undefined);
    },
  };
}
