// A starting contract from the data.
import { columnKey } from "@/lib/model/contract/faults";
import type { FileSource } from "@/lib/model/contract/source";
import { findLooks, type Unread, withInferredTypes } from "./infer";
import type { Shape } from "./shapes";
import { type DraftColumn, suggestColumns } from "./suggest";

export interface Draft {
  /** As it is to be written, with the spellings that were found. */
  source: FileSource;
  columns: DraftColumn[];
  rows: number;
  files: number;
  malformedLines: number;
  /** How the files were read, where that was not the usual way. */
  notes: string[];
}

const WORDS = /^[\p{L}\p{N}_]+([\s-]+[\p{L}\p{N}_]+)+$/u;
const CAPITALISED = /^\p{Lu}(\p{Lu}*|\p{Ll}*)\p{N}*$/u;

/** "Order ID" matches order_id, which SQL can use without quotes. "Phone" beside it becomes phone, to be alike. */
function withPlainNames(shapes: Shape[]): Shape[] {
  if (!shapes.some(({ name }) => WORDS.test(name))) return shapes;
  return shapes.map((shape) =>
    WORDS.test(shape.name) || CAPITALISED.test(shape.name)
      ? { ...shape, name: shape.name.toLowerCase().replace(/[\s-]+/g, "_") }
      : shape,
  );
}

export async function draftContract(unread: Unread): Promise<Draft> {
  const looks = await findLooks(unread);
  const areDistinct = new Set(looks.shapes.map(({ name }) => columnKey(name))).size === looks.shapes.length;
  const shapes = looks.isText && areDistinct ? withPlainNames(looks.shapes) : looks.shapes;
  return withInferredTypes(unread, { ...looks, shapes }, async ({ session, table, declared, source }) => ({
    source,
    columns: await suggestColumns(session, table, shapes, declared),
    rows: table.rows,
    files: unread.files.length,
    malformedLines: table.malformed.lines,
    notes: table.notes,
  }));
}
