// PostgreSQL's rows reach DuckDB as the lines that COPY wrote, which is several times quicker than parsing them here.
import { createWriteStream, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Session } from "@/lib/engine/duckdb/session";
import { quoteText } from "@/lib/engine/sql";

export interface CopiedColumn {
  name: string;
  /** DuckDB's type for it. */
  storage: string;
}

const ESCAPES = { b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const USUAL_LINE_BYTES = 2 * 1024 * 1024;
const MOST_BYTES_PER_CODE_UNIT = 3;

function unescaped(text: string): string {
  const part = Object.entries(ESCAPES).reduce(
    (sql, [letter, code]) => `replace(${sql}, '\\${letter}', chr(${code}))`,
    "part",
  );
  return `CASE WHEN contains(${text}, '\\')
    THEN array_to_string(list_transform(string_split(${text}, '\\\\'), lambda part: ${part}), '\\') ELSE ${text} END`;
}

function isInstant({ storage }: CopiedColumn): boolean {
  return /^(date|timestamp)/.test(storage);
}

function typedValue(column: CopiedColumn): string {
  const { name, storage } = column;
  if (!isInstant(column)) return storage === "varchar" ? unescaped(name) : name;
  const withEra = `regexp_replace(${name}, '^(\\S+)(.*) BC$', '\\1 (BC)\\2')`;
  return `CAST(CASE WHEN suffix(${name}, 'BC') THEN ${withEra} ELSE ${name} END AS ${storage})`;
}

/** Gives the name of a table. Each line begins with one more cell than `columns` has, so that none is blank. */
export async function stageCopy(
  session: Session,
  columns: CopiedColumn[],
  texts: AsyncIterable<string>,
): Promise<string> {
  const table = session.newName("copied");
  const file = join(session.scratch, `${table}.tsv`);
  let lineBytes = USUAL_LINE_BYTES;
  await pipeline(async function* () {
    for await (const text of texts) {
      lineBytes = Math.max(lineBytes, text.length * MOST_BYTES_PER_CODE_UNIT);
      yield text;
    }
  }, createWriteStream(file));
  const types = columns.map((column) => `${column.name}: '${isInstant(column) ? "varchar" : column.storage}'`);
  await session.run(`CREATE TEMP TABLE ${table} AS SELECT ${columns.map((column) => `${typedValue(column)} AS ${column.name}`)}
    FROM read_csv(${quoteText(file)}, auto_detect = false, header = false, delim = '\\t', new_line = '\\n', quote = '', escape = '',
      nullstr = '\\N', max_line_size = ${lineBytes}, columns = { filler: 'varchar', ${types} })`);
  rmSync(file);
  return table;
}
