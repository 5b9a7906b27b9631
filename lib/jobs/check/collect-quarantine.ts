// Pulls a contract's `quarantineFrom` table into the server. The table keeps its rows, so there is no outbox.
import { randomUUID } from "node:crypto";
import type { TableReading } from "@/lib/engine/warehouse/quarantine/read";
import type { FindConnection } from "@/lib/model/connection";
import type { Contract } from "@/lib/model/contract/schema";
import { quarantineTableOf } from "@/lib/model/contract/sections/target";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { formatCount } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { RowValues } from "@/lib/model/masking";
import { TABLE_CHECK, type TableRow } from "@/lib/model/quarantine/table-rows";
import type { Skip } from "@/lib/model/report";
import { parseTime } from "@/lib/model/time";
import type { SentTableRows, TakenTableRows } from "@/lib/model/views/quarantine-tables";

/** A first pull that is stopped goes on from about here. */
const PIECES_BETWEEN_CHECKPOINTS = 10;

export interface Collecting {
  contract: Contract;
  findConnection: FindConnection;
  /** Gives the server's answer. */
  post(door: "runs" | "quarantine/tables", body: string): Promise<unknown>;
  timeoutMs: number;
  signal?: AbortSignal;
  onProgress?(doing: string): void;
}

export interface Collected {
  table: string;
  added: number;
  skipped: Skip[];
  notes: string[];
}

type Send = (piece: Omit<SentTableRows, "dataset">) => Promise<TakenTableRows>;

/** DQX puts its run's time beside each reason. */
function statedTime(stated = ""): number {
  const time = parseTime(stated, "utc");
  if (time !== undefined) return time;
  throw new SluiceError(
    "invalid",
    "Set quarantineFrom.time to the column that says when each row was quarantined, which decides the load that it counts in.",
  );
}

async function sendRows(
  reading: TableReading,
  table: string,
  send: Send,
  now: number,
  onProgress: Collecting["onProgress"],
): Promise<Collected> {
  const { Pieces, RowReader, warningsBeside } = await import("@/lib/importers/tables/rows");
  const { names, columns, pages, memoryBefore } = reading;
  const [reader, pieces] = [new RowReader(columns, true), new Pieces()];
  const [reasonsAt, warningsAt] = [columns.reasons, warningsBeside(columns.reasons) ?? ""].map((name) =>
    names.indexOf(name),
  );
  let [added, sent, count] = [0, 0, 0];
  // The next piece is read while the server stores this one.
  let storing: Promise<unknown> = Promise.resolve();
  async function store(rows: TableRow[], memory: string | undefined): Promise<void> {
    await storing;
    storing = send({ rows, memory }).then((answer) => (added += answer.added));
    storing.catch(() => undefined);
    sent += rows.length;
    onProgress?.(`Pulling ${table}: ${formatCount(sent)} rows`);
  }
  for await (const page of pages) {
    for (const [time, ...cells] of page) {
      const values: RowValues = {};
      for (const [index, name] of names.entries())
        if (index !== reasonsAt && index !== warningsAt) values[name] = cells[index] ?? null;
      const record = {
        reasons: cells[reasonsAt ?? -1],
        hasWarnings: Boolean(cells[warningsAt ?? -1]),
        values,
        place: "",
        origin: table,
      };
      const row = reader.read(record, (stated) => (columns.time ? Number(time ?? now) : statedTime(stated)));
      const rows = row && pieces.add(row);
      if (rows)
        await store(rows, ++count % PIECES_BETWEEN_CHECKPOINTS === 0 ? memoryBefore(Number(time ?? 0)) : undefined);
    }
  }
  await storing;
  const last = await send({ rows: pieces.rest(), read: { from: 0, until: now }, memory: memoryBefore(Infinity) });
  return { table, added: added + last.added, skipped: reader.skipped.list(), notes: last.notes };
}

/** Without it the dataset would stay green while its bad rows went uncounted. */
function reportFailure({ contract, post }: Collecting, message: string): Promise<unknown> {
  const checks = [
    { name: TABLE_CHECK, kind: "completeness", status: "error", message: message.slice(0, LIMITS.textLength) },
  ];
  const run = { dataset: contract.dataset, id: `${TABLE_CHECK}/${randomUUID()}`, at: new Date().toISOString(), checks };
  return post("runs", JSON.stringify({ runs: [run] }));
}

/** Call it once the contract has been reported, so that its masks apply to the rows. */
export async function collectQuarantine(collecting: Collecting): Promise<Collected | undefined> {
  const { contract, findConnection, post, timeoutMs, signal, onProgress } = collecting;
  const { dataset, quarantineFrom: from, timezone } = contract;
  const connection = quarantineTableOf(contract)?.connection;
  if (!from || !connection) return undefined;
  const send: Send = (piece) =>
    post("quarantine/tables", JSON.stringify({ dataset, ...piece })) as Promise<TakenTableRows>;
  const { memory } = await send({});
  try {
    const { withWarehouse } = await import("@/lib/engine/warehouse/open");
    const { readQuarantineTable } = await import("@/lib/engine/warehouse/quarantine/read");
    const now = Date.now();
    return await withWarehouse(await findConnection(connection), { timeoutMs, timezone, signal }, async (warehouse) =>
      sendRows(await readQuarantineTable(warehouse, from, memory, now), from.table, send, now, onProgress),
    );
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    const message = `${from.table} could not be pulled. ${error.message}`;
    await reportFailure(collecting, message).catch(() => undefined);
    throw new SluiceError(error.code, message);
  }
}
