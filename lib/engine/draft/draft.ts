// A starting contract from the data. It is read as it stands, and then with the types that it seems to have.
import { readSource } from "@/lib/engine/duckdb/read/source";
import type { Table } from "@/lib/engine/duckdb/read/table";
import { type Session, type SessionOptions, withSession } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { columnKey } from "@/lib/model/contract/faults";
import { type Column, Source } from "@/lib/model/contract/schema";
import { parseOrExplain } from "@/lib/model/errors";
import { findShapes, type Mark, type Shape } from "./shapes";
import { type DraftColumn, suggestColumns } from "./suggest";

export interface Draft {
  /** As it is to be written, with the spellings that were found. */
  source: Source;
  columns: DraftColumn[];
  rows: number;
  files: number;
  malformedLines: number;
}

/** "Order ID" matches order_id, which SQL can use without quotes. */
function withPlainName(shape: Shape): Shape {
  return /^[\p{L}\p{N}_]+([ -]+[\p{L}\p{N}_]+)+$/u.test(shape.name)
    ? { ...shape, name: shape.name.toLowerCase().replace(/[ -]+/g, "_") }
    : shape;
}

function declare(shapes: Shape[], mark: Mark): Map<string, Column> {
  const keys = new Set<string>();
  return new Map(
    shapes
      .filter(({ name }) => keys.size < keys.add(columnKey(name)).size)
      .map(({ name, types }) => [name, { type: types[mark] }]),
  );
}

/** Written down, so that a later delivery whose own values leave it open is read the same way. */
function withSpellings(source: Source, { notes }: Table): Source {
  const [dateFormat, another] = notes.flatMap((note) => /^dates as (.+)/.exec(note)?.[1] ?? []);
  const decimal = source.decimal ?? (notes.includes("decimal commas") ? "," : undefined);
  return { ...source, decimal, dateFormat: source.dateFormat ?? (another ? undefined : dateFormat) };
}

export async function draftContract(
  given: Source,
  files: SourceFile[],
  settings: Pick<SessionOptions, "limits" | "onProgress">,
): Promise<Draft> {
  // A session for each reading, so that one's rows are gone before the next one's come.
  const reading = <Result>(
    source: Source,
    declared: Map<string, Column>,
    use: (session: Session, table: Table) => Promise<Result>,
  ): Promise<Result> =>
    withSession({ ...settings, files: files.map(({ path }) => path), timezone: "UTC" }, async (session) =>
      use(
        session,
        await readSource(session, { source: parseOrExplain(Source, source), files, declared, mentioned: [] }),
      ),
    );
  const { shapes, likelyMark } = await reading(given, new Map(), async (session, table) => {
    const found = await findShapes(session, table);
    const areDistinct = new Set(found.map(({ name }) => columnKey(name))).size === found.length;
    return {
      shapes: table.isText && areDistinct ? found.map(withPlainName) : found,
      likelyMark: table.decimalComma ? ("," as const) : ("." as const),
    };
  });

  async function draftWith(source: Source, mark: Mark): Promise<Draft> {
    const declared = declare(shapes, mark);
    const draft = await reading(source, declared, async (session, table): Promise<Draft | Mark> => {
      const spelt = withSpellings(source, table);
      const foundMark = spelt.decimal ?? ".";
      if (shapes.some(({ types }) => types[mark] !== types[foundMark])) return foundMark;
      const columns = await suggestColumns(session, table, shapes, declared);
      return { source: spelt, columns, rows: table.rows, files: files.length, malformedLines: table.malformed.lines };
    });
    return typeof draft === "string" ? draftWith({ ...source, decimal: draft }, draft) : draft;
  }
  return draftWith(given, given.decimal ?? likelyMark);
}
