// Text files are parsed once into tables, whose row ids then give the order of the records.

import { QueryError, type Session } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { quoteName } from "@/lib/engine/sql";
import { sumBy } from "@/lib/model/collections";
import { isSluiceError } from "@/lib/model/errors";
import { type Kept, keepRows } from "./keep";
import { countMisfitNumbers, findSpellings, type Spellings, showsSpelling } from "./spellings";
import { LINE_BREAK, withLineBreak } from "./swallowed";
import { MARKS, NO_MALFORMED, RAW, type ReadRequest, ROW, ROW_BITS, type Table, type TableColumn } from "./table";
import { recode, refuseEndlessLine, unpacked } from "./text-file";
import { scanCsv, scanJsonLines, type TextScan, UNNAMED } from "./text-scan";
import { nameFields, selectTyped } from "./typed";

interface StagedFile extends Kept {
  /** The relation's columns that the table shows, after ROW. */
  stored: string[];
  columns: TableColumn[];
  malformed: string | undefined;
  decimalComma: boolean;
  notes: string[];
}

async function withoutEmptyUnnamed(session: Session, relation: string, columns: TableColumn[]): Promise<TableColumn[]> {
  const unnamed = columns.filter(({ name }) => UNNAMED.test(name));
  if (unnamed.length === 0) return columns;
  const counts = await session.row<Record<string, number>>(
    `SELECT ${unnamed.map(({ name }) => `count(${name}) AS ${name}`)} FROM ${relation}`,
  );
  return columns.filter(({ name }) => counts[name] !== 0);
}

/** The names to store of a SELECT of typed columns, and a SELECT that has them. */
function withMarks(select: string, columns: TableColumn[], { marking }: ReadRequest): [string[], string] {
  if (!marking) return [[...columns.map(({ name }) => name), RAW], select];
  const { flags, list, isRead } = marking(columns);
  const kept = columns.filter((column) => isRead(column.name) || UNNAMED.test(column.name) || showsSpelling(column));
  return [
    [...kept.map(({ name }) => name), RAW, MARKS],
    `SELECT *, ${list} AS ${MARKS} FROM (SELECT ${["*", ...flags].join(", ")} FROM (${select}))`,
  ];
}

async function stageScan(
  session: Session,
  file: SourceFile,
  scan: TextScan,
  request: ReadRequest,
): Promise<StagedFile> {
  const { source, declared } = request;
  const fields = nameFields(scan.fields, request, file.name);
  const table = session.newName("file");

  async function stage({ decimal, dateFormats }: Spellings): Promise<Kept & Pick<StagedFile, "columns" | "stored">> {
    const { sql, columns } = selectTyped(scan.from(), fields, {
      request,
      spellingOf: (column) => ({
        decimal: source.decimal ?? decimal,
        doubtsPoint: scan.delimiter === ";",
        dateFormat: declared.get(column)?.dateFormat ?? source.dateFormat ?? dateFormats.get(column),
        timezone: session.options.timezone,
        plainOnly: request.plainOnly,
      }),
    });
    const [stored, select] = withMarks(sql, columns, request);
    const kept = scan.refuseJoinedRows
      ? keepRows(session, table, [...stored, LINE_BREAK], withLineBreak(select, columns))
      : keepRows(session, table, stored, select);
    return { columns, stored, ...(await kept) };
  }

  const { relation, rows, columns, stored } = await stage({ dateFormats: new Map() });
  const malformed = await scan.malformed();
  await scan.refuseJoinedRows?.(relation);
  const staged = { relation, columns, file: file.name, delimiter: scan.delimiter };
  const spellings = await findSpellings(session, staged, request).catch((error: unknown): Spellings => {
    if (!scan.onAmbiguity || !isSluiceError(error) || error.code !== "invalid") throw error;
    scan.onAmbiguity(error.message);
    return { dateFormats: new Map() };
  });
  const misfitsBefore = spellings.decimal === "," ? await countMisfitNumbers(session, staged) : undefined;
  if (spellings.decimal || spellings.dateFormats.size > 0) await stage(spellings);
  // A stray 1,5 among many like 10.00 is a broken row, which shows only when those no longer fit.
  if (misfitsBefore !== undefined && (await countMisfitNumbers(session, staged)) > misfitsBefore) {
    spellings.decimal = ".";
    await stage(spellings);
  }
  const decimalComma = (source.decimal ?? spellings.decimal ?? (scan.delimiter === ";" ? "," : ".")) === ",";
  const dates = Array.from(new Set(spellings.dateFormats.values()), (format) => {
    const spelt = { "%d": "DD", "%m": "MM", "%Y": "YYYY", "%y": "YY", "%b": "MMM", "%B": "MMMM" };
    return `dates as ${format.replace(/%./g, (token) => spelt[token as keyof typeof spelt])}`;
  });
  const notes = [...scan.notes, ...(spellings.decimal === "," ? ["decimal commas"] : []), ...dates];
  return {
    relation,
    rows,
    stored,
    columns: await withoutEmptyUnnamed(session, relation, columns),
    malformed,
    decimalComma,
    notes,
  };
}

async function stageFile(session: Session, original: SourceFile, request: ReadRequest): Promise<StagedFile> {
  const stage = async (file: SourceFile): Promise<StagedFile> => {
    await refuseEndlessLine(file);
    const scan = await (file.format === "jsonl" ? scanJsonLines : scanCsv)(session, file, request);
    return stageScan(session, file, scan, request);
  };
  const { encoding } = request.source;
  session.announce(`Reading ${original.name}`);
  const file = await unpacked(session, original);
  if (encoding) return stage(await recode(session, file, encoding));
  return stage(file).catch(async (error: unknown) => {
    const mixesLineEndings =
      error instanceof QueryError && error.unsafeDetail.includes("state machine reached an invalid state");
    if (!mixesLineEndings) throw error;
    return stage(await recode(session, file));
  });
}

async function joinStaged(session: Session, request: ReadRequest, staged: StagedFile[]): Promise<Table> {
  const first = (position: number): string => `(${position}::BIGINT << ${ROW_BITS})`;
  const relation = session.newName("rows");
  const parts = staged.map(({ relation, stored, columns }, position) => {
    const shown = stored.filter((name) => !UNNAMED.test(name) || columns.some((column) => column.name === name));
    const values = [`${ROW} + ${first(position)} AS ${ROW}`, ...shown.map(quoteName)];
    return `SELECT ${values.join(", ")} FROM ${relation}`;
  });
  await session.run(`CREATE TEMP VIEW ${relation} AS ${parts.join(" UNION ALL BY NAME ")}`);

  const malformed = { ...NO_MALFORMED };
  const lines = staged.flatMap(({ malformed }, position) =>
    malformed
      ? `SELECT ${first(position)} + record - row_number() OVER (ORDER BY record) AS "after", record, text FROM (${malformed})`
      : [],
  );
  if (lines.length > 0) {
    malformed.relation = session.newName("malformed");
    malformed.lines = await session.run(`CREATE TEMP TABLE ${malformed.relation} AS ${lines.join(" UNION ALL ")}`);
  }

  const columns = new Map(staged.flatMap((file) => file.columns.map((column) => [column.name.toLowerCase(), column])));
  const inEveryFile = (name: string): boolean =>
    staged.every((file) => file.columns.some((column) => column.name === name));
  return {
    relation,
    isMarked: request.marking !== undefined,
    columns: [...columns.values()],
    rows: sumBy(staged, ({ rows }) => rows),
    files: request.files,
    isText: true,
    decimalComma: staged.every(({ decimalComma }) => decimalComma),
    lacksHeader:
      request.declared.size > 0 && !staged.every((file) => file.columns.some(({ name }) => request.declared.has(name))),
    malformed,
    schema: {
      missing: [...request.declared.keys()].filter((name) => !inEveryFile(name)),
      extra: Array.from(columns.values(), ({ name }) => name).filter((name) => !request.declared.has(name)),
      retyped: [],
    },
    notes: [...new Set(staged.flatMap(({ notes }) => notes))],
  };
}

async function readFiles(session: Session, request: ReadRequest): Promise<Table> {
  const staged: StagedFile[] = [];
  for (const file of request.files) staged.push(await stageFile(session, file, request));
  return joinStaged(session, request, staged);
}

export function readText(session: Session, request: ReadRequest): Promise<Table> {
  const readWhole = (): Promise<Table> => readFiles(session, { ...request, marking: undefined });
  if (!request.marking || request.files.length > 1) return readWhole();
  // A rule that throws is found among the stored rows, and then costs the others nothing.
  return readFiles(session, request).catch((error: unknown) => {
    if (error instanceof QueryError) return readWhole();
    throw error;
  });
}

/** Reads text that is already split into fields, as if it were the request's one file. */
export async function readScan(session: Session, request: ReadRequest, scan: TextScan): Promise<Table> {
  return joinStaged(session, request, [await stageScan(session, request.files[0] as SourceFile, scan, request)]);
}
