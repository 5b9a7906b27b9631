// Data that has no contract. It is read as it stands, and then with the types that it seems to have.
import { readSource } from "@/lib/engine/duckdb/read/source";
import type { Table } from "@/lib/engine/duckdb/read/table";
import { type Session, type SessionOptions, withSession } from "@/lib/engine/duckdb/session";
import type { SourceFile } from "@/lib/engine/files/find";
import { columnKey } from "@/lib/model/contract/faults";
import type { Column } from "@/lib/model/contract/schema";
import { FileSource } from "@/lib/model/contract/source";
import { parseOrExplain } from "@/lib/model/errors";
import { findShapes, type Mark, type Shape } from "./shapes";

export interface Unread extends Pick<SessionOptions, "limits" | "onProgress"> {
  source: FileSource;
  files: SourceFile[];
}

export interface Inferred {
  session: Session;
  table: Table;
  shapes: Shape[];
  declared: Map<string, Column>;
  /** With the spellings that were found. */
  source: FileSource;
}

/** A session for each reading, so that one's rows are gone before the next one's come. */
export function withReading<Result>(
  { source, files, ...settings }: Unread,
  declared: Map<string, Column>,
  use: (session: Session, table: Table) => Promise<Result>,
): Promise<Result> {
  return withSession({ ...settings, files: files.map(({ path }) => path), timezone: "UTC" }, async (session) =>
    use(
      session,
      await readSource(session, { source: parseOrExplain(FileSource, source), files, declared, mentioned: [] }),
    ),
  );
}

export function declare(shapes: Shape[], mark: Mark): Map<string, Column> {
  const keys = new Set<string>();
  return new Map(
    shapes
      .filter(({ name }) => keys.size < keys.add(columnKey(name)).size)
      .map(({ name, types }) => [name, { type: types[mark] }]),
  );
}

/** Written down, so that a later delivery whose own values leave it open is read the same way. */
function withSpellings(source: FileSource, { notes }: Table): FileSource {
  const [dateFormat, another] = notes.flatMap((note) => /^dates as (.+)/.exec(note)?.[1] ?? []);
  const decimal = source.decimal ?? (notes.includes("decimal commas") ? "," : undefined);
  return { ...source, decimal, dateFormat: source.dateFormat ?? (another ? undefined : dateFormat) };
}

export interface Looks {
  shapes: Shape[];
  isText: boolean;
  likelyMark: Mark;
}

export function findLooks(unread: Unread): Promise<Looks> {
  return withReading(unread, new Map(), async (session, table) => ({
    shapes: await findShapes(session, table),
    isText: table.isText,
    likelyMark: unread.source.decimal ?? (table.decimalComma ? "," : "."),
  }));
}

export async function withInferredTypes<Result>(
  unread: Unread,
  looks: Looks,
  use: (inferred: Inferred) => Promise<Result>,
): Promise<Result> {
  const { shapes, likelyMark } = looks;
  const declared = declare(shapes, likelyMark);
  const outcome = await withReading(unread, declared, async (session, table): Promise<[Result] | Mark> => {
    const source = withSpellings(unread.source, table);
    const mark = source.decimal ?? ".";
    if (shapes.some(({ types }) => types[likelyMark] !== types[mark])) return mark;
    return [await use({ session, table, shapes, declared, source })];
  });
  if (typeof outcome !== "string") return outcome[0];
  const source = { ...unread.source, decimal: outcome };
  return withInferredTypes({ ...unread, source }, { ...looks, likelyMark: outcome }, use);
}
