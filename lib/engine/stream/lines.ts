// A window's messages as a JSON lines file of the well-formed ones, and a list of the others.

import { isUtf8 } from "node:buffer";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { patternOf } from "@/lib/engine/duckdb/dialect";
import { isJsonObject } from "@/lib/engine/duckdb/read/text-scan";
import type { Session } from "@/lib/engine/duckdb/session";
import type { Stretch } from "@/lib/engine/kafka/stretch";
import { quoteText } from "@/lib/engine/sql";
import { STREAM_LIMITS } from "@/lib/model/limits";
import type { Keys } from "./keys";

/** Longer messages would strain the regular expression's stack. */
const SCREENED_BYTES = 64 * 1024;
const LINE_FEED = Buffer.from("\n");

export interface Message {
  stretch: Stretch;
  index: number;
}

/** Messages of one stretch that are on consecutive lines. */
interface Passage extends Message {
  line: number;
}

export interface Lines {
  /** A relation with the column `text`. */
  relation: string;
  count: number;
  passages: Passage[];
  malformed: Message[];
}

export function bytesOf({ stretch: { text, starts }, index }: Message): Buffer {
  return text.subarray(starts[index], (starts[index + 1] as number) - 1);
}

/** The message on one line, or undefined for one that cannot be JSON. */
export function lineOf(message: Message): Buffer | undefined {
  const bytes = bytesOf(message);
  if (bytes.length > STREAM_LIMITS.messageBytes || !isUtf8(bytes)) return undefined;
  // A line break inside a string stays, and spoils the message as it should.
  const line = bytes
    .toString()
    .replace(/^\ufeff/, "")
    .replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|[\r\n]/g, (_, string) => string ?? " ");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: JSON allows none of them
  return /^[ \t]*\{/.test(line) && !/[\x00-\x08\x0a-\x1f]/.test(line) ? Buffer.from(line) : undefined;
}

/** The file is overwritten by the next window's. */
export async function writeLines(session: Session, name: string, pieces: Buffer[]): Promise<string> {
  const path = join(session.scratch, name);
  const file = await open(path, "w");
  await file.writev(pieces).finally(() => file.close());
  return `read_csv(${quoteText(patternOf(path))}, auto_detect = false, hive_partitioning = false, header = false, columns = {text: 'VARCHAR'},
    delim = e'\\x01', quote = '', escape = '', new_line = '\\n', max_line_size = ${STREAM_LIMITS.messageBytes + 16}, buffer_size = 4194304)`;
}

export function writeEachLine(session: Session, name: string, lines: Buffer[]): Promise<string> {
  return writeLines(
    session,
    name,
    lines.flatMap((line) => [line, LINE_FEED]),
  );
}

/** Those that the screen cannot vouch for. */
function unusualIn(stretch: Stretch, keys: Keys): Message[] {
  const { text: bytes, starts, offsets } = stretch;
  const isAllUtf8 = isUtf8(bytes.subarray(starts[0], starts.at(-1)));
  const unusual: Message[] = [];
  let [text, base] = ["", 0];
  for (let index = 0; index < offsets.length; index++) {
    const start = starts[index] as number;
    const end = starts[index + 1] as number;
    // A piece at a time, which stays in the processor's cache and is cheap to collect.
    if (end > base + text.length) [text, base] = [bytes.toString("latin1", start, start + SCREENED_BYTES), start];
    const mayBeUsual = end - start <= SCREENED_BYTES && (isAllUtf8 || isUtf8(bytes.subarray(start, end)));
    if (!mayBeUsual || !keys.screen(text, start - base, end - base)) unusual.push({ stretch, index });
  }
  return unusual;
}

/** The line of each message that DuckDB finds to be an object. */
async function examine(session: Session, unusual: Message[], keys: Keys): Promise<Map<Message, Buffer>> {
  const candidates = unusual.flatMap((message): [Message, Buffer][] => {
    const line = lineOf(message);
    return line ? [[message, line]] : [];
  });
  if (candidates.length === 0) return new Map();
  const relation = await writeEachLine(
    session,
    "unusual",
    candidates.map(([, line]) => line),
  );
  const shapes = await session.rows<{ names: string[]; lines: number[] }>(`
    SELECT json_keys(text) AS names, list(line::INTEGER) AS lines
    FROM (SELECT text, row_number() OVER () - 1 AS line FROM ${relation}) WHERE ${isJsonObject("text")} GROUP BY names`);
  for (const { names } of shapes) keys.meet(names, true);
  return new Map(shapes.flatMap(({ lines }) => lines.map((line) => candidates[line] as [Message, Buffer])));
}

export async function linesOf(session: Session, stretches: Stretch[], keys: Keys): Promise<Lines> {
  const unusual = stretches.map((stretch) => unusualIn(stretch, keys));
  const mended = await examine(session, unusual.flat(), keys);
  const pieces: Buffer[] = [];
  const passages: Passage[] = [];
  let count = 0;
  for (const [position, stretch] of stretches.entries()) {
    let index = 0;
    const takeUpTo = (
      end: number,
      text = [stretch.text.subarray(stretch.starts[index], stretch.starts[end])],
    ): void => {
      if (end === index) return;
      passages.push({ stretch, index, line: count });
      pieces.push(...text);
      [count, index] = [count + end - index, end];
    };
    for (const message of unusual[position] ?? []) {
      takeUpTo(message.index);
      const line = mended.get(message);
      if (line) takeUpTo(index + 1, [line, LINE_FEED]);
      else index += 1;
    }
    takeUpTo(stretch.offsets.length);
  }
  const relation = await writeLines(session, "messages", pieces);
  return { relation, count, passages, malformed: unusual.flat().filter((message) => !mended.has(message)) };
}

/** Takes lines in ascending order. */
export function messagesOn({ passages }: Lines, lines: number[]): Message[] {
  let position = 0;
  return lines.map((line) => {
    while ((passages[position + 1]?.line ?? Infinity) <= line) position++;
    const { stretch, index, line: first } = passages[position] as Passage;
    return { stretch, index: index + line - first };
  });
}
