// Hands rows to the engine, which runs in a child process.
import { createReadStream } from "node:fs";
import { appendFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Computing } from "@/lib/engine/release/compute";
import type { FileRelease } from "@/lib/engine/release/deliver";
import type { Contract } from "@/lib/model/contract/schema";
import type { NamedTable } from "@/lib/model/contract/sections/target";
import { SluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import type { RowValues } from "@/lib/model/masking";
import type { Row } from "@/lib/model/quarantine/block";
import type { RepairSpec } from "@/lib/model/quarantine/repair";
import { valueIn } from "@/lib/model/quarantine/row";
import type { BatchRow, Receipt } from "@/lib/model/views/quarantine-actions";
import { runChild } from "@/lib/platform/child";
import { findConnection } from "@/lib/services/connections/find";

/** With a `batch` the rows are delivered, to the `table` or the `target`. Without, they are only judged. */
interface Releasing extends Omit<FileRelease, "findConnection" | "signal"> {
  table?: NamedTable;
  batch?: string;
  /** Of an earlier attempt to deliver to the table. */
  plan?: Receipt | null;
}
export type SqlTask = ({ kind: "compute" } & Computing) | ({ kind: "release" } & Releasing);

/** The child asks for a connection, or for leave to publish. */
export type SqlNote = { connection: string } | { plan?: Receipt };

const { quarantineSqlSeconds: seconds, quarantineSqlMemoryMib: memoryMib } = LIMITS;
const CHILDREN_AT_ONCE = 3;
const shared = globalThis as { sluiceSqlLanes?: Promise<unknown>[] };

/** So many at once and no more, so that the memory limit bounds the server as a whole. */
async function inLane<Answer>(run: () => Promise<Answer>): Promise<Answer> {
  shared.sluiceSqlLanes ??= [];
  const lanes = shared.sluiceSqlLanes;
  while (lanes.length >= CHILDREN_AT_ONCE) await Promise.race(lanes);
  const answer = run();
  const lane: Promise<unknown> = answer.catch(() => undefined).then(() => lanes.splice(lanes.indexOf(lane), 1));
  lanes.push(lane);
  return answer;
}

export interface Setting {
  scratch: string;
  signal?: AbortSignal;
  beforePublishing?(plan: Receipt | undefined): Promise<unknown>;
}

function runSql<Answer>(
  task: object,
  { scratch, signal, beforePublishing }: Setting,
  mayConnect = false,
): Promise<Answer> {
  const whenKilled = new SluiceError(
    "unavailable",
    `The engine was stopped. It has ${seconds} seconds and ${memoryMib} MiB of memory.`,
  );
  async function onNote(note: SqlNote): Promise<unknown> {
    if (!("connection" in note)) return beforePublishing?.(note.plan);
    if (!mayConnect)
      throw new SluiceError("forbidden", "The contract's file is in no folder that this server may use.");
    return findConnection(note.connection);
  }
  const options = { seconds: seconds + 10, memoryMib, signal, whenKilled, onNote };
  return inLane(() =>
    runChild<Answer, SqlNote>("quarantine-sql", { ...task, scratch, limits: { seconds, memoryMib } }, options),
  );
}

export function judgeOrDeliver(task: Omit<Releasing, "limits">, setting: Setting): Promise<Receipt> {
  return runSql({ ...task, kind: "release" }, setting, task.base !== undefined);
}

/** Half a surrogate pair is no text, and would make the whole file unreadable. */
function lineOf(row: BatchRow): string {
  const line = JSON.stringify(row);
  return line.includes("\\ud")
    ? JSON.stringify(row, (_, value) => (typeof value === "string" ? value.replace(/\p{Cs}/gu, "\uFFFD") : value))
    : line;
}

/** A file of BatchRows. */
export class RowsFile {
  rows = 0;

  private constructor(readonly path: string) {}

  static async create(scratch: string): Promise<RowsFile> {
    const file = new RowsFile(join(scratch, "rows.jsonl"));
    await writeFile(file.path, "");
    return file;
  }

  async add(rows: BatchRow[]): Promise<void> {
    this.rows += rows.length;
    if (rows.length > 0) await appendFile(this.path, `${rows.map(lineOf).join("\n")}\n`);
  }
}

/** Gives each row's values of the repair's expressions, or null where one fails. */
export async function computeRepairs(
  rows: AsyncIterable<Row[]>,
  { expression: expressions, readable }: RepairSpec,
  contract: Contract | undefined,
  setting: Setting,
): Promise<(row: Row) => RowValues | null> {
  if (Object.keys(expressions).length === 0) return () => ({});
  const file = await RowsFile.create(setting.scratch);
  const readableIn = (values: RowValues): RowValues =>
    Object.fromEntries(readable.map((column) => [column, valueIn(values, column)]));
  for await (const some of rows)
    await file.add(some.map(({ id, values }) => ({ id, delivery: null, values: readableIn(values) })));
  const resultsFile = join(setting.scratch, "results.jsonl");
  await runSql({ kind: "compute", contract, expressions, readable, rowsFile: file.path, resultsFile }, setting);
  const results = new Map<number, RowValues>();
  for await (const line of createInterface({ input: createReadStream(resultsFile) })) {
    const { id, values }: BatchRow = JSON.parse(line);
    results.set(id, values);
  }
  return ({ id }) => results.get(id) ?? null;
}
