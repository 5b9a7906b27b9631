// A side that is files or a DuckDB table. A text file has no types, so its reading depends on the other side.
import { findShapes, type Shape } from "@/lib/engine/draft/shapes";
import { TIMESTAMP } from "@/lib/engine/duckdb/dialect";
import { readSource } from "@/lib/engine/duckdb/read/source";
import { RAW, ROW, type Table, type TableColumn } from "@/lib/engine/duckdb/read/table";
import { QueryError, type Session } from "@/lib/engine/duckdb/session";
import { quoteName } from "@/lib/engine/sql";
import type { Column } from "@/lib/model/contract/schema";
import { type ColumnType, isNumeric, scaleOf } from "@/lib/model/contract/values";
import { SluiceError } from "@/lib/model/errors";
import { counted, formatCount } from "@/lib/model/format";
import { isFloat, type SideColumn } from "./columns";
import { LOCAL } from "./dialects";
import { finerDigits, holdsAny, instantFromText } from "./from-text";
import type { FilePlace } from "./request";
import { nativeColumn, rowsOf, type Side } from "./side";

/** As it stands: a text file's columns are all text, and `looks` has the types that they seem to have. */
export interface Opened {
  place: FilePlace;
  table: Table;
  looks: Map<string, ColumnType>;
}

/** What a text file's column is compared with: a typed column, or the look of another text file's. */
export type Counterpart = SideColumn | ColumnType | undefined;

function read(session: Session, { source, files }: FilePlace, declared = new Map<string, Column>()): Promise<Table> {
  return readSource(session, { source, files, declared, mentioned: [] });
}

/** The reader finds the decimal mark later, so the type has room for either. */
function roomiest({ types }: Shape): ColumnType {
  const [point = "text", comma = "text"] = [types["."], types[","]];
  return (scaleOf(comma) ?? Number.POSITIVE_INFINITY) > (scaleOf(point) ?? Number.POSITIVE_INFINITY) ? comma : point;
}

async function refuseMalformed(session: Session, { label }: FilePlace, { malformed }: Table): Promise<void> {
  if (malformed.lines === 0) return;
  const { record } = await session.row<{ record: number }>(
    `SELECT record FROM ${malformed.relation} ORDER BY "after", record LIMIT 1`,
  );
  const lines = counted(malformed.lines, "line that is no row", "lines that are no rows");
  throw new SluiceError(
    "invalid",
    `${label} has ${lines}, starting at record ${formatCount(record)}: too many or too few cells, or broken JSON. Mend the file, as its rows cannot all be compared.`,
  );
}

export async function openFiles(session: Session, place: FilePlace): Promise<Opened> {
  const table = await read(session, place);
  await refuseMalformed(session, place, table);
  const shapes = table.isText && table.columns.length > 0 ? await findShapes(session, table) : [];
  return { place, table, looks: new Map(shapes.map((shape) => [shape.name, roomiest(shape)])) };
}

export function storedColumn({ name, family, storage }: TableColumn): SideColumn {
  return nativeColumn(LOCAL, { name, family, storage: storage.toLowerCase() });
}

function groupOf(type: ColumnType): string {
  return isNumeric(type) ? "number" : type === "date" || type === "timestamp" ? "instant" : type;
}

/** Text stays text against text, or 007 would equal 7. Against a type, it is read as a value of that kind. */
function typeFor(look: ColumnType, other: Counterpart): ColumnType {
  if (other === undefined) return look;
  if (typeof other === "string") return groupOf(look) === groupOf(other) ? look : "text";
  if (groupOf(look) === other.kind) return look;
  const types: Partial<Record<SideColumn["kind"], ColumnType>> = {
    boolean: "boolean",
    instant: "timestamp",
    number: "double",
  };
  return types[other.kind] ?? "text";
}

/** The reading as it stands has each cell's own text, and is joined in under this prefix where that is needed. */
const AS_WRITTEN = "__sluice_written_";

async function holdsOnlyJson(session: Session, { relation, files }: Table, text: string): Promise<boolean> {
  if (files[0]?.format !== "jsonl") return false;
  const { only } = await session.row<{ only: boolean | null }>(
    `SELECT bool_and(left(${text}, 1) IN ('{', '[')) AS "only" FROM ${relation}`,
  );
  return only === true;
}

async function readTyped(
  session: Session,
  opened: Opened,
  counterpartOf: (name: string) => Counterpart,
): Promise<Omit<Side, "where"> & { notes: string[] }> {
  const { place, table: untyped, looks } = opened;
  const types = Array.from(looks, ([name, look]): [string, Column] => [
    name,
    { type: typeFor(look, counterpartOf(name)) },
  ]);
  const declared = new Map(types.filter(([, { type }]) => type !== "text"));
  const table = declared.size > 0 ? await read(session, place, declared) : untyped;
  const written: string[] = [];
  const asWritten = (name: string): string => `${AS_WRITTEN}${written.push(quoteName(name)) - 1}`;
  const columns: SideColumn[] = [];
  for (const found of table.columns) {
    const { name, storage, rawIndex } = found;
    const column = { ...storedColumn(found), declared: null, hasRoundedJson: place.files[0]?.format === "jsonl" };
    const misfit = `${RAW}[${rawIndex}]`;
    const rests = rawIndex && (await holdsAny(session, table.relation, misfit)) ? [misfit] : [];
    if (rests.length > 0) column.text = `coalesce(${column.text}, ${misfit})`;
    if (rests.length > 0 && column.kind === "instant") {
      // The reader takes no infinite time, with which PostgreSQL and DuckDB export an open end.
      const isInfinite = `${misfit} IN ('infinity', '-infinity')`;
      column.value = `CASE WHEN ${isInfinite} THEN CAST(${misfit} AS ${storage}) ELSE ${column.value} END`;
      rests[0] = `CASE WHEN NOT ${isInfinite} THEN ${misfit} END`;
    }
    const other = counterpartOf(name);
    if (storage === "DOUBLE" && !(typeof other === "object" && isFloat(other))) {
      Object.assign(column, { isRounded: true, text: asWritten(name) });
    } else if (storage === TIMESTAMP && (await holdsAny(session, untyped.relation, finerDigits(quoteName(name))))) {
      column.text = asWritten(name);
      rests.push(finerDigits(column.text));
    } else if (storage === "VARCHAR" && (await holdsOnlyJson(session, table, column.value))) column.kind = "json";
    columns.push({ ...column, rest: rests.length > 0 ? `coalesce(${rests.join(", ")})` : undefined });
  }
  const cells = written.map((name, index) => `${name} AS ${AS_WRITTEN}${index}`);
  const from =
    cells.length > 0
      ? `${table.relation} JOIN (SELECT ${ROW}, ${cells.join(", ")} FROM ${untyped.relation}) USING (${ROW})`
      : table.relation;
  return { from, columns, blursEmpty: place.files.some(({ format }) => format === "csv"), notes: table.notes };
}

/** Nanoseconds would be lost in a cast to any other timestamp. */
async function readStored(
  session: Session,
  { relation, columns: found }: Table,
): Promise<Omit<Side, "where"> & { notes: string[] }> {
  const columns: SideColumn[] = [];
  for (const column of found.map(storedColumn)) {
    const isFine = column.kind === "instant" && column.storage.endsWith("_ns");
    columns.push(isFine ? await instantFromText(session, relation, column, column.storage) : column);
  }
  return { from: relation, columns, notes: [] };
}

export async function readFiles(
  session: Session,
  opened: Opened,
  counterpartOf: (name: string) => Counterpart,
): Promise<Side & { notes: string[] }> {
  const { place, table } = opened;
  const side = {
    ...(await (table.isText ? readTyped(session, opened, counterpartOf) : readStored(session, table))),
    where: place.where,
  };
  if (side.where)
    await session.describe(`(SELECT 1 FROM ${rowsOf(side)})`).catch((error: unknown) => {
      if (!(error instanceof QueryError)) throw error;
      throw new SluiceError("invalid", `The condition on ${place.label}: ${error.message}`);
    });
  return side;
}
