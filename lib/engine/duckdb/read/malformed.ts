// Lines that DuckDB could not read as rows.
import type { Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { quoteText } from "@/lib/engine/sql";
import { SluiceError } from "@/lib/model/errors";
import { LIMITS } from "@/lib/model/limits";
import type { CsvLayout } from "./csv-layout";
import { refuseSwallowingRejects } from "./swallowed";
import { lineTooLong, notUtf8, openBytes } from "./text-file";

const [NEWLINE, RETURN, QUOTE, SPACE, TAB] = ["\n", "\r", '"', " ", "\t"].map((character) => character.charCodeAt(0));

/**
 * The numbers of a file's blank lines up to `last`, counted as DuckDB counts them: a line break in quotes ends none.
 * DuckDB passes over them in silence, yet numbers its rejects with them. It also rejects only the first line of a
 * quote that stays open for longer than its buffer, and loses the rows in that buffer, so such a line is refused here.
 */
async function blankLines(file: SourceFile, { delimiter, header }: CsvLayout, last: number): Promise<number[]> {
  const separator = delimiter.charCodeAt(0);
  const blanks: number[] = [];
  let [line, previous, isBlank, inQuotes, mayOpenQuotes] = [1, 0, true, false, true];
  let lineBytes = 0;
  for await (const chunk of openBytes(file) as AsyncIterable<Buffer>) {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      if (++lineBytes > LIMITS.dataLineBytes + 2) throw lineTooLong(file, `line ${line}`);
      if (byte === QUOTE && previous === QUOTE && header.length === 1) isBlank = false;
      if (byte === QUOTE && (inQuotes || mayOpenQuotes)) [inQuotes, mayOpenQuotes] = [!inQuotes, true];
      else if (inQuotes) isBlank &&= byte === SPACE;
      else if (byte === RETURN || (byte === NEWLINE && previous !== RETURN)) {
        if (isBlank) blanks.push(line);
        if (++line > last) return blanks;
        isBlank = mayOpenQuotes = true;
        lineBytes = 0;
      } else if (byte === separator) mayOpenQuotes = true;
      else if (byte !== SPACE && byte !== TAB && byte !== NEWLINE) isBlank = mayOpenQuotes = false;
      previous = byte;
    }
  }
  return blanks;
}

/** Refuses a file whose rejects show that its rows cannot be told apart. */
export async function refuseUnreadable(session: Session, file: SourceFile, rejects: string): Promise<void> {
  const [worst] = await session.rows<{ line: number; type: string }>(`
    SELECT line, error_type::VARCHAR AS type FROM ${rejects}
    WHERE error_type IN ('INVALID ENCODING', 'LINE SIZE OVER MAXIMUM', 'INVALID STATE')
      OR error_type = 'UNQUOTED VALUE' AND contains(trim(csv_line, e'\\r\\n'), e'\\n')
    ORDER BY line LIMIT 1`);
  if (!worst) return;
  if (worst.type === "INVALID ENCODING") throw notUtf8(file, ` at line ${worst.line}`);
  if (worst.type === "LINE SIZE OVER MAXIMUM") throw lineTooLong(file, `line ${worst.line}`);
  throw new SluiceError(
    "invalid",
    `${file.name}: a quote on line ${worst.line} is not closed, so the rows after it cannot be told apart.`,
  );
}

/** A SELECT of the malformed lines as `record` and `text`, if there are any. */
export async function selectMalformed(
  session: Session,
  file: SourceFile,
  layout: CsvLayout,
  rejects: string,
): Promise<string | undefined> {
  // DuckDB repeats a line for each fault in it.
  const lines = `(SELECT line::BIGINT AS line, trim(any_value(csv_line), e'\\r\\n') AS text FROM ${rejects}
    GROUP BY line HAVING trim(text, ${quoteText(` \t"${layout.delimiter}`)}) <> '')`;
  const { last } = await session.row<{ last: number | null }>(`SELECT max(line) AS last FROM ${rejects}`);
  if (last === null) return undefined;
  await refuseUnreadable(session, file, rejects);
  await refuseSwallowingRejects(session, file, layout, lines);
  const blanks = (await blankLines(file, layout, last)).filter((line) => line > layout.skip + 1);
  const numbered = `(SELECT unnest(list) AS line, generate_subscripts(list, 1) AS count FROM (SELECT '[${blanks.join(",")}]'::BIGINT[] AS list))`;
  return `SELECT l.line - ${layout.skip + 1} - coalesce(b.count, 0) AS record, l.text FROM ${lines} l ASOF LEFT JOIN ${numbered} b ON l.line > b.line`;
}
