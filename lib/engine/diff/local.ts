// Two sides that no one warehouse holds meet in DuckDB, which keeps to its memory limit by spilling to disk.
import { QueryError, type Session, withSession } from "@/lib/engine/duckdb/session";
import type { Cell, Warehouse } from "@/lib/engine/warehouse/warehouse";
import { type Both, both, otherThan, SIDES, type SideName } from "@/lib/model/diff/schema";
import { SluiceError } from "@/lib/model/errors";
import { compare } from "./compare";
import { LOCAL } from "./dialects";
import { type Counterpart, type Opened, openFiles, readFiles, storedColumn } from "./files";
import { type Match, pairNames } from "./match";
import { settleNumerals } from "./numerals";
import { type Outcome, prepare } from "./prepare";
import { type DiffRequest, isTablePlace, type TablePlace } from "./request";
import type { Side } from "./side";
import { streamTable } from "./streamed";
import { describeTable } from "./table";

type Remote = { warehouse: Warehouse; side: Side };
type Open = (place: TablePlace) => Promise<Warehouse>;

function namesIn(source: Remote | Opened): string[] {
  return ("side" in source ? source.side : source.table).columns.map(({ name }) => name);
}

function counterpartIn(source: Remote | Opened, name: string | undefined): Counterpart {
  if ("side" in source) return source.side.columns.find((column) => column.name === name);
  const column = source.table.columns.find((column) => column.name === name);
  return column && (source.looks.get(column.name) ?? storedColumn(column));
}

/** JSON lines name a column only in a row that has it, so a file without rows has whatever columns the other side has. */
function isBlank(source: Remote | Opened): boolean {
  return "table" in source && source.table.rows === 0 && source.table.columns.length === 0;
}

function emptyLike({ columns, from }: Side): Side {
  return { from, where: "false", columns };
}

async function queryLocally(session: Session, sql: string): Promise<Cell[][]> {
  // Through a list, since the statements do not name what they select.
  const rows = await session.rows<{ cells: Cell[] }>(
    `SELECT list_value(*COLUMNS(*)) AS cells FROM (SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (${sql}))`,
  );
  return rows.map(({ cells }) => cells);
}

async function compareIn(session: Session, request: DiffRequest, open: Open): Promise<Outcome> {
  async function openSide(side: SideName): Promise<Remote | Opened> {
    const place = request[side];
    if (!isTablePlace(place)) return openFiles(session, place);
    const warehouse = await open(place);
    return { warehouse, side: await describeTable(warehouse, place) };
  }
  const sources = { a: await openSide("a"), b: await openSide("b") };
  const blank = SIDES.find((side) => isBlank(sources[side]));
  const names = both((side) => namesIn(sources[side === blank ? otherThan(side) : side]));
  const { matching, chosen, planFor } = prepare(request, names);
  const matches = pairNames(names);
  const { a, b } = sources;
  const areTexts = "table" in a && "table" in b && a.table.isText && b.table.isText;
  const notes = areTexts ? await settleNumerals(session, { a, b }, matching) : [];

  async function load(side: SideName, turn?: Promise<unknown>): Promise<Side> {
    const [source, other, { label }] = [sources[side], otherThan(side), request[side]];
    if ("side" in source) {
      const wanted = new Set(
        matching.chosen.flatMap((match) => (match[other] === undefined ? [] : (match[side] ?? []))),
      );
      return streamTable(session, { ...source, label, wanted, turn });
    }
    await turn;
    const matchOf = (name: string): Match | undefined => matches.find((match) => match[side] === name);
    const read = await readFiles(session, source, (name) => counterpartIn(sources[other], matchOf(name)?.[other]));
    if (read.notes.length > 0) notes.push(`${side.toUpperCase()} was read with ${read.notes.join(", ")}.`);
    return read;
  }
  async function loadBoth(): Promise<Both<Side>> {
    if (blank) {
      const filled = await load(otherThan(blank));
      return both((side) => (side === blank ? emptyLike(filled) : filled));
    }
    // A table's rows arrive while the other side is being read, so two live tables are read at nearly the same time.
    const leader = "side" in sources.a && "table" in sources.b ? "b" : "a";
    const leading = load(leader);
    const [first, second] = await Promise.all([leading, load(otherThan(leader), leading)]);
    return both((side) => (side === leader ? first : second));
  }
  const sides = await loadBoth();
  const venue = {
    query: (sql: string) => queryLocally(session, sql),
    announce: (doing: string) => session.announce(doing),
  };
  return { ...chosen, ...(await compare(planFor(LOCAL, sides), venue)), notes };
}

export async function compareLocally(request: DiffRequest, open: Open): Promise<Outcome> {
  const { limits, timezone, onProgress } = request;
  const files = [request.a, request.b].flatMap((place) =>
    isTablePlace(place) ? [] : place.files.map(({ path }) => path),
  );
  try {
    return await withSession({ files, limits, timezone, onProgress }, (session) => compareIn(session, request, open));
  } catch (error) {
    throw error instanceof QueryError ? new SluiceError("invalid", `The comparison failed: ${error.message}`) : error;
  }
}
