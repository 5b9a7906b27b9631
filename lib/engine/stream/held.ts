// The messages that go to the quarantine, as its rows.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { holdRows, writeForServer } from "@/lib/engine/duckdb/outputs";
import { cellsOf } from "@/lib/engine/duckdb/read/text-scan";
import type { Session } from "@/lib/engine/duckdb/session";
import type { Workspace } from "@/lib/engine/duckdb/workspace";
import { columnKey } from "@/lib/model/contract/faults";
import { MALFORMED_TEXT, WELL_FORMED } from "@/lib/model/contract/rules";
import type { Contract } from "@/lib/model/contract/schema";
import { storable } from "@/lib/model/fields";
import { describeBytes, STREAM_LIMITS } from "@/lib/model/limits";
import type { SentWindow } from "@/lib/model/streams/report";
import { bytesOf, type Lines, lineOf, type Message, messagesOn, writeEachLine } from "./lines";

type Row = SentWindow["quarantine"][number];

const KEPT_OF_HUGE = 64 * 1024;

function originOf(topic: string | undefined, { stretch, index }: Message): string {
  return `${topic}/${stretch.partition}:${stretch.offsets[index]}`;
}

function isKept({ quarantine }: Contract, column: string): boolean {
  return quarantine.keep?.some((kept) => kept.toLowerCase() === column.toLowerCase()) ?? true;
}

/** Bytes that are not UTF-8 show as U+FFFD. The origin says where the message itself is. */
export function malformedRows(contract: Contract, messages: Message[]): Row[] {
  return messages.map((message) => {
    const bytes = bytesOf(message);
    const isHuge = bytes.length > STREAM_LIMITS.messageBytes;
    const text = isHuge
      ? `${bytes.subarray(0, KEPT_OF_HUGE)}… (${bytes.length} bytes, over the limit of ${describeBytes(STREAM_LIMITS.messageBytes)})`
      : String(bytes);
    const values: Row["values"] = isKept(contract, MALFORMED_TEXT) ? { [MALFORMED_TEXT]: text } : {};
    return { reasons: [WELL_FORMED], origin: originOf(contract.source?.topic, message), values };
  });
}

/** Only the keys that rules name are read from every message. The others are read here, for the few that are kept. */
async function allValuesOf(session: Session, messages: Message[]): Promise<[string, string | null][][]> {
  const relation = await writeEachLine(
    session,
    "held",
    messages.map((message) => lineOf(message) as Buffer),
  );
  const rows = await session.rows<{ keys: string[]; cells: (string | null)[] }>(
    `SELECT json_keys(text) AS keys, ${cellsOf("text", "'$.*'")} AS cells FROM ${relation}`,
  );
  return rows.map(({ keys, cells }) => keys.map((key, index) => [storable(key), cells[index] ?? null]));
}

export async function brokenRows(
  workspace: Workspace,
  contract: Contract,
  lines: Lines,
  keys: Iterable<string>,
): Promise<Row[]> {
  const { session, table } = workspace;
  const path = join(session.scratch, "held.jsonl");
  await writeForServer(workspace, await holdRows(workspace, undefined), contract.quarantine.keep, path);
  const rows = (await readFile(path, "utf8"))
    .trimEnd()
    .split("\n")
    .map((line): Row => JSON.parse(line));
  const messages = messagesOn(
    lines,
    rows.map(({ origin }) => Number(origin.split(":").at(-1)) - 1),
  );
  const columns = new Set(table.columns.map(({ name }) => columnKey(name)));
  const isOther = (key: string): boolean => !columns.has(columnKey(key)) && isKept(contract, key);
  const others = [...keys].some(isOther) ? await allValuesOf(session, messages) : [];
  return rows.map(({ reasons, values }, index) => ({
    reasons,
    origin: originOf(contract.source?.topic, messages[index] as Message),
    values: { ...values, ...Object.fromEntries((others[index] ?? []).filter(([key]) => isOther(key))) },
  }));
}
