// Rows by COPY, which the server plans in parallel as it does not a cursor, and which decodes a page at a time.
import { Readable } from "node:stream";
import type { Client, Connection } from "pg";
import type { Cell } from "@/lib/engine/warehouse/warehouse";

const PAGE_BYTES = 64 * 1024;
const PAGES_AHEAD = 8;

const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

function unescapeCell(text: string): Cell {
  return text === "\\N" ? null : text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

/** Whole lines in COPY's text format. */
export function parseCopyText(text: string, width: number): Cell[][] {
  const rows: Cell[][] = [];
  let backslash = text.indexOf("\\");
  for (let start = 0; start < text.length; ) {
    const row = new Array<Cell>(width);
    for (let column = 0; column < width; column++) {
      const end = text.indexOf(column === width - 1 ? "\n" : "\t", start);
      if (backslash < 0 || backslash > end) row[column] = text.slice(start, end);
      else {
        row[column] = unescapeCell(text.slice(start, end));
        backslash = text.indexOf("\\", end);
      }
      start = end + 1;
    }
    rows.push(row);
  }
  return rows;
}

export interface Copy {
  /** Texts of whole lines. The socket is read only as fast as these are. Destroyed, it lets the rest go by. */
  texts: Readable;
  /** Settles when the server has ended the statement. */
  ended: Promise<void>;
}

export function startCopy(client: Client, select: string): Copy {
  const socket = client.connection.stream;
  const texts = new Readable({ objectMode: true, highWaterMark: PAGES_AHEAD, read: () => socket.resume() });
  texts.on("close", () => socket.resume());
  const page = Buffer.allocUnsafe(PAGE_BYTES);
  let filled = 0;
  const pass = (bytes: Buffer): void => {
    if (bytes.length > 0 && !texts.push(bytes.toString())) socket.pause();
  };
  const ended = new Promise<void>((resolve, reject) => {
    const statement = {
      submit: (connection: Connection): void => connection.query(`COPY (${select}\n) TO STDOUT`),
      /** Each message is one row. */
      handleCopyData({ chunk }: { chunk: Buffer }): void {
        if (texts.destroyed) return;
        if (filled + chunk.length > PAGE_BYTES) {
          pass(page.subarray(0, filled));
          filled = 0;
        }
        if (chunk.length > PAGE_BYTES) pass(chunk);
        else {
          page.set(chunk, filled);
          filled += chunk.length;
        }
      },
      handleCommandComplete: (): void => pass(page.subarray(0, filled)),
      handleReadyForQuery: resolve,
      handleError: reject,
    };
    client.query(statement);
  }).finally(() => {
    texts.push(null);
    socket.resume();
  });
  return { texts, ended };
}
