// A CSV file's first lines nearly always show its types. Reading it with those, and then proving that its other values
// agree, saves reading it as text first.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { castText } from "@/lib/engine/duckdb/read/casts";
import { readSource } from "@/lib/engine/duckdb/read/source";
import { RAW, type ReadRequest, ROW, type Table, type TableColumn, textOf } from "@/lib/engine/duckdb/read/table";
import { HEAD_BYTES, readHead } from "@/lib/engine/duckdb/read/text-file";
import { type Session, withSession } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { allOf, anyOf, quoteName } from "@/lib/engine/sql";
import { FileSource } from "@/lib/model/contract/source";
import { isSluiceError, parseOrExplain } from "@/lib/model/errors";
import { declare, findLooks, type Looks, type Unread, withInferredTypes } from "./infer";
import { findShapes } from "./shapes";

type Use<Result> = (session: Session, table: Table) => Promise<Result>;
type Declared = ReadRequest["declared"];

/** Integers beyond this may be too long for a narrow decimal. */
const LONG = 1e13;

/** The first lines as text, with their types, if all their values are spelt plainly. */
async function readStart(
  session: Session,
  request: ReadRequest,
  file: SourceFile,
): Promise<{ start: Table; declared: Declared } | undefined> {
  const path = join(session.scratch, session.newName("start"));
  const head = await readHead(file);
  writeFileSync(path, head.slice(0, head.lastIndexOf("\n") + 1));
  const start = await readSource(session, { ...request, files: [{ ...file, path }] });
  if (start.decimalComma) return undefined;
  const declared = declare(await findShapes(session, start), ".");
  const spelling = { timezone: session.options.timezone, plainOnly: true };
  const plain = Array.from(
    declared,
    ([name, { type = "text" }]) => `count(${quoteName(name)}) = count(${castText(quoteName(name), type, spelling)})`,
  );
  const { arePlain } = await session.row<{ arePlain: boolean }>(
    `SELECT ${allOf(plain)} AS "arePlain" FROM ${start.relation}`,
  );
  return arePlain ? { start, declared } : undefined;
}

/** What `findLooks` would find. A plain value asks no more of its type than the first lines did, but for its length. */
async function looksOf(session: Session, table: Table, start: Table): Promise<Looks> {
  const select = (columns: TableColumn[], sqlOf: (column: TableColumn) => string, where = "true"): string => {
    const values = columns.map((column) => `${sqlOf(column)} AS ${quoteName(column.name)}`);
    return `(SELECT ${[ROW, ...values].join(", ")} FROM ${table.relation} WHERE ${where})`;
  };
  const texts = table.columns.filter(({ rawIndex }) => !rawIndex);
  const typed = table.columns.filter(({ rawIndex }) => rawIndex);
  const integers = typed.filter(({ family }) => family === "integer");
  const telling = [
    `FROM ${start.relation}`,
    select(texts, textOf),
    select(typed, ({ rawIndex }) => `${RAW}[${rawIndex}]`, `${RAW} IS NOT NULL`),
    select(integers, textOf, anyOf(integers.map(({ name }) => `${quoteName(name)} NOT BETWEEN ${-LONG} AND ${LONG}`))),
  ];
  const asText = { ...table, relation: select(table.columns, textOf) };
  const shapes = await findShapes(session, asText, `(${telling.join(" UNION ALL BY NAME ")})`);
  return { shapes, isText: true, likelyMark: "." };
}

/** Gives `use`'s result if the first lines were right, and else whatever was learnt of the file. */
async function tryStart<Result>(unread: Unread, use: Use<Result>): Promise<[Result] | Looks | undefined> {
  const { source, files, ...settings } = unread;
  const [file, another] = files;
  if (file?.format !== "csv" || another || source.encoding || source.decimal || source.dateFormat) return undefined;
  if (/\.gz$/i.test(file.path) || statSync(file.path).size < 2 * HEAD_BYTES) return undefined;
  return withSession({ ...settings, files: [file.path], timezone: "UTC" }, async (session) => {
    const request = { source: parseOrExplain(FileSource, source), files, declared: new Map(), mentioned: [] };
    // They may end inside quotes. A fault of the file itself shows again when all of it is read.
    const foreseen = await readStart(session, request, file).catch((error: unknown) => {
      if (!isSluiceError(error) || error.code !== "invalid") throw error;
    });
    if (!foreseen) return undefined;
    const { start, declared } = foreseen;
    const table = await readSource(session, { ...request, declared, plainOnly: true });
    const looks = await looksOf(session, table, start);
    const { odd } = await session.row<{ odd: number }>(`SELECT count(${RAW}) AS odd FROM ${table.relation}`);
    const isRight = odd === 0 && JSON.stringify([...declared]) === JSON.stringify([...declare(looks.shapes, ".")]);
    return isRight ? [await use(session, table)] : looks;
  });
}

/** Text files with the types that `withInferredTypes` gives them. */
export async function withForeseenTypes<Result>(unread: Unread, use: Use<Result>): Promise<Result> {
  const tried = await tryStart(unread, use);
  if (Array.isArray(tried)) return tried[0];
  return withInferredTypes(unread, tried ?? (await findLooks(unread)), ({ session, table }) => use(session, table));
}
