// A CSV or JSON lines file as columns of text.
import { patternOf } from "@/lib/engine/duckdb/dialect";
import type { Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { anyOf, quoteText, textList } from "@/lib/engine/sql";
import { groupBy } from "@/lib/model/collections";
import { columnKey } from "@/lib/model/contract/faults";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { findLayout } from "./csv-layout";
import { refuseUnreadable, selectMalformed } from "./malformed";
import { holdsLineBreaks, refuseSwallowingCells } from "./swallowed";
import type { ReadRequest } from "./table";
import { readHead } from "./text-file";
import { asMalformed, findTotalsRow } from "./totals-row";
import type { Field } from "./typed";

export interface TextScan {
  fields: Field[];
  /** Each call gives a FROM clause for one more pass over the well-formed rows. */
  from(): string;
  /** After a pass: a SELECT of the malformed lines as `record` and `text`, if there are any. */
  malformed(): Promise<string | undefined>;
  /** After a pass into this relation, which has LINE_BREAK: refuses a file in which stray quotes have joined rows. */
  refuseJoinedRows?(relation: string): Promise<void>;
  delimiter?: string;
  /** With this, values whose spelling cannot be told fit no type, and the source is not refused. */
  onAmbiguity?(why: string): void;
  notes: string[];
}

/** Its name is given to a column with no header, which is dropped if it holds nothing. */
export const UNNAMED = /^unnamed_\d+$/;

const DELIMITER_NAMES: Record<string, string> = { ";": "semicolons", "|": "bars" };

function readCsv(file: SourceFile, columns: number, rejects: string, options: string): string {
  const types = Array.from({ length: columns }, (_, index) => `c${index}: 'VARCHAR'`);
  return `read_csv(${quoteText(patternOf(file.path))}, auto_detect = false, hive_partitioning = false, columns = {${types.join(", ")}},
    compression = 'none', max_line_size = ${LIMITS.dataLineBytes}, store_rejects = true, rejects_table = '${rejects}', rejects_scan = '${rejects}_scan', ${options})`;
}

/** A file with no header has no rows, which is for the row count to judge. */
function emptyScan({ declared }: ReadRequest): TextScan {
  const fields = [...declared.keys()].map((name) => ({ name, value: "NULL::VARCHAR", storage: "VARCHAR" }));
  return { fields, from: () => "(SELECT 1) WHERE false", malformed: async () => undefined, notes: [] };
}

export async function scanCsv(session: Session, file: SourceFile, request: ReadRequest): Promise<TextScan> {
  const layout = findLayout(await readHead(file), request);
  if (!layout) return emptyScan(request);
  const { delimiter, skip, header } = layout;
  // With one column, a missing value is written as "", so that it is not taken for a blank line.
  const isLone = header.length === 1;
  const options = `header = true, skip = ${skip}, delim = ${quoteText(delimiter)}, quote = '"', escape = '"', allow_quoted_nulls = ${!isLone}`;
  // A spreadsheet saves an empty row as its delimiters. The first cell settles nearly every row.
  const cells = header.map((_, index) => `trim(c${index}, e' \\t') <> ''`);
  const hasText = `CASE WHEN c0 >= '!' THEN true ELSE ${anyOf(isLone ? [...cells, "c0 = ''"] : cells)} END`;
  // Where the header has a space after each delimiter, those in the rows are not part of the values either.
  const isPadded = header.length > 1 && header.slice(1).every((name) => name.startsWith(" "));
  let rejects = "";
  function fromAll(): string {
    rejects = session.newName("rejects");
    return `${readCsv(file, header.length, rejects, options)} WHERE ${hasText}`;
  }
  const totals = request.source.keepTotals ? undefined : await findTotalsRow(session, file, layout, fromAll);
  const from = (): string => (totals ? `${fromAll()} AND ${totals.others}` : fromAll());
  return {
    fields: header.map((name, index) => ({
      name: name.trim() || `unnamed_${index + 1}`,
      value: isPadded ? `nullif(trim(c${index}, ' '), '')` : isLone ? "nullif(c0, '')" : `c${index}`,
      storage: "VARCHAR",
    })),
    from,
    async refuseJoinedRows(relation) {
      if (!request.source.multiline && (await holdsLineBreaks(session, relation)))
        await refuseSwallowingCells(session, file, layout, from);
    },
    async malformed() {
      const lines = await selectMalformed(session, file, layout, rejects);
      // Without the proof it may be a record, so it is kept for someone to look at.
      return totals && !totals.addsUp ? asMalformed(totals, lines) : lines;
    },
    delimiter,
    notes: [
      DELIMITER_NAMES[delimiter] ?? [],
      isPadded ? "spaces around values" : [],
      skip > 0 ? `${counted(skip, "line")} above the header` : [],
      totals ? `a totals row ${totals.addsUp ? "left out" : "that does not add up"}` : [],
    ].flat(),
  };
}

/** TRUE for a line that is one JSON object. */
export function isJsonObject(line: string): string {
  return `json_valid(${line}) AND prefix(ltrim(${line}, e' \\t'), '{')`;
}

/** The paths of these keys, for `cellsOf`. */
export function pathsOf(keys: string[]): string {
  return `[${textList(keys.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`))}]::VARCHAR[]`;
}

const DIGITS = "__sluice_digits__";

/**
 * The values of a line as text. DuckDB reads a JSON decimal as a double, so one with more digits than that holds
 * passes through it as a marked string, at any depth.
 */
export function cellsOf(line: string, paths: string, mayHaveLongDecimals = true): string {
  const extract = (json: string): string => `json_extract_string(${json}, ${paths})`;
  if (!mayHaveLongDecimals) return extract(line);
  // Strings are matched only to be passed over, and leave an empty pair of brackets. JSON holds no control characters.
  const stringOrLong = String.raw`("(?:[^"\\]|\\.)*")|(-?[\d.]{17,}(?:[eE][+-]?\d+)?)`;
  const bracketed = `replace(regexp_replace(${line}, ${quoteText(stringOrLong)}, e'\\\\1\\x01\\\\2\\x02', 'g'), e'\\x01\\x02', '')`;
  const marked = `replace(replace(${bracketed}, e'\\x01', '"${DIGITS}'), e'\\x02', '${DIGITS}"')`;
  return `CASE WHEN regexp_matches(${line}, '[:,[]\\s*-?[\\d.]{17}')
    THEN list_transform(${extract(marked)}, lambda cell: regexp_replace(cell, '"?${DIGITS}([^_]+)${DIGITS}"?', '\\1', 'g'))
    ELSE ${extract(line)} END`;
}

export async function scanJsonLines(session: Session, file: SourceFile, request: ReadRequest): Promise<TextScan> {
  if (/^\s*(\[\s*(\{|\]\s*$)|\{\s*\n)/.test(await readHead(file))) {
    throw new SluiceError(
      "invalid",
      `${file.name} is one JSON document. Sluice reads JSON lines, with one object on each line.`,
    );
  }
  const [lines, rejects] = [session.newName("lines"), session.newName("rejects")];
  // As plain lines, because DuckDB's JSON reader keeps neither the text nor the place of one that does not parse.
  await session.run(`
    CREATE TEMP TABLE ${lines} AS SELECT c0 AS text, ${isJsonObject("c0")} AS is_object
    FROM ${readCsv(file, 1, rejects, `header = false, delim = e'\\x01\\x02\\x03', quote = '', escape = ''`)} WHERE trim(c0, e' \\t') <> ''`);
  await refuseUnreadable(session, file, rejects);
  const shapes = await session.rows<{ keys: string[] }>(`
    SELECT json_keys(text) AS keys FROM ${lines} WHERE is_object GROUP BY keys ORDER BY min(rowid)`);
  const keys = [...new Set(shapes.flatMap((shape) => shape.keys))];
  // Records may leave out a key that has no value, so its absence from all of them is no change of schema.
  const optional = [...request.declared]
    .filter(([, { required }]) => !required || keys.length === 0)
    .map(([name]) => name);
  const spellings = groupBy(
    [...keys, ...optional.filter((name) => !keys.some((key) => columnKey(key) === columnKey(name)))],
    (key) => key.toLowerCase(),
  );
  const paths = [...spellings.values()].flat();
  return {
    fields: Array.from(spellings.values(), (same, index) => ({
      name: same[0]?.trim() || `unnamed_${index + 1}`,
      value: `coalesce(${same.map((key) => `cells[${paths.indexOf(key) + 1}]`).join(", ")})`,
      storage: "VARCHAR",
    })),
    from: () => `(SELECT ${cellsOf("text", pathsOf(paths))} AS cells FROM ${lines} WHERE is_object)`,
    malformed: async () => `SELECT rowid + 1 AS record, text FROM ${lines} WHERE NOT is_object`,
    notes: [],
  };
}
