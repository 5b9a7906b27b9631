// Gives a source's columns their declared names and types.
import { DUCKDB, familyOf, storageOf, TIMESTAMP } from "@/lib/engine/duckdb/dialect";
import type { PlannedColumn } from "@/lib/engine/plan";
import { anyOf, quoteName, textList } from "@/lib/engine/sql";
import { columnKey } from "@/lib/model/contract/faults";
import type { ColumnType } from "@/lib/model/contract/values";
import { SluiceError } from "@/lib/model/errors";
import { castText, fromWallClock, lenientCast, type Spelling, trimmed } from "./casts";
import { OWN, RAW, type ReadRequest, ROW, type TableColumn } from "./table";

/** A column as the source has it. */
export interface Field {
  name: string;
  value: string;
  storage: string;
}

export interface NamedField extends Field {
  type?: ColumnType;
  isDeclared: boolean;
}

/** Matches headers to the contract's names without regard to case, spaces, dashes or underscores. */
export function nameFields(
  fields: Field[],
  { declared, mentioned }: Pick<ReadRequest, "declared" | "mentioned">,
  file: string,
): NamedField[] {
  const headers = new Set(fields.map(({ name }) => name.trim().toLowerCase()));
  // A name that some header has as it is belongs to that header alone.
  const unclaimed = [...mentioned, ...declared.keys()].filter((name) => !headers.has(name.toLowerCase()));
  const byKey = new Map(unclaimed.map((name) => [columnKey(name), name]));
  const byCase = new Map([...declared.keys()].map((name) => [name.toLowerCase(), name]));
  const positions = new Map<string, number>();
  return fields.map((field, index) => {
    const header = field.name.trim();
    const name = byCase.get(header.toLowerCase()) ?? byKey.get(columnKey(header)) ?? header;
    if (name.toLowerCase().startsWith(OWN))
      throw new SluiceError(
        "invalid",
        `${file}: names that begin with ${OWN} are reserved. Rename column ${index + 1}.`,
      );
    const twin = positions.get(name.toLowerCase());
    if (twin) {
      // In a file without a header, a name is a value.
      const same = declared.has(name) ? `are both named "${name}"` : "have the same name";
      throw new SluiceError("invalid", `${file}: columns ${twin} and ${index + 1} ${same}. Rename one.`);
    }
    positions.set(name.toLowerCase(), index + 1);
    return { ...field, name, type: declared.get(name)?.type, isDeclared: declared.has(name) };
  });
}

export function describeRetyping(
  { name, type, storage }: NamedField,
  family: PlannedColumn["family"],
  isLoose = false,
): string[] {
  const kindOf = (each: string): string =>
    isLoose ? each.replace(/integer|decimal/, "float").replace("date", "timestamp") : each;
  const isAlike = !type || kindOf(family) === kindOf(familyOf(storageOf(type))) || storage === '"NULL"';
  return isAlike ? [] : [`${name} (${storage.toLowerCase()}, not ${type})`];
}

/** The declared columns whose values may not fit, in the order of RAW. */
export function checkedColumns({ declared }: ReadRequest): string[] {
  return [...declared].filter(([, { type }]) => type && type !== "text").map(([name]) => name);
}

const WIDER: Record<string, RegExp> = { BIGINT: /^U?(TINYINT|SMALLINT|INTEGER)$/, INTEGER: /^U?(TINYINT|SMALLINT)$/ };

/** The typed value of a field that always fits. */
function withoutLoss({ value, storage, type }: NamedField, timezone: string): string | undefined {
  if (!type || storage === storageOf(type)) return value;
  if (type === "text") return DUCKDB.asText(value);
  if (WIDER[storageOf(type)]?.test(storage)) return `CAST(${value} AS ${storageOf(type)})`;
  if (type !== "timestamp") return undefined;
  if (storage === "TIMESTAMP") return fromWallClock(value, timezone);
  return /^(DATE|TIMESTAMP.*)$/.test(storage) ? `CAST(${value} AS ${TIMESTAMP})` : undefined;
}

export interface Typing {
  request: ReadRequest;
  spellingOf(column: string): Spelling;
  /** The value of ROW, unless the result is stored and numbered by that. */
  row?: string;
}

/** A SELECT of the fields with their declared types, and RAW. */
export function selectTyped(
  from: string,
  fields: NamedField[],
  { request, spellingOf, row }: Typing,
): { sql: string; columns: TableColumn[] } {
  const { nulls } = request.source;
  const checked = checkedColumns(request);
  const texts = new Map<string, string>();
  // A step of their own, since DuckDB evaluates a repeated expression again in each branch of a CASE.
  const shared: string[] = row ? [`${row} AS ${ROW}`] : [];
  const inner: string[] = row ? [ROW] : [];
  const columns = fields.map((field, index): TableColumn => {
    const { name, type } = field;
    const value =
      nulls && field.storage === "VARCHAR"
        ? `CASE WHEN ${field.value} NOT IN (${textList(nulls)}) THEN ${field.value} END`
        : field.value;
    const storage = type ? storageOf(type) : field.storage;
    const spelling = spellingOf(name);
    const whole = withoutLoss({ ...field, value }, spelling.timezone);
    if (whole || !type) {
      shared.push(`${whole} AS ${quoteName(name)}`);
      inner.push(quoteName(name));
      return { name, storage, family: familyOf(storage) };
    }
    const isText = field.storage === "VARCHAR";
    const source = isText ? value : DUCKDB.asText(value);
    const [text, lenient] = [`${OWN}text_${index}`, `${OWN}lenient_${index}`];
    shared.push(`${source} AS ${text}`, `${lenientCast(source, type)} AS ${lenient}`);
    inner.push(
      `${castText(text, type, isText ? spelling : { timezone: spelling.timezone }, lenient)} AS ${quoteName(name)}`,
      text,
    );
    texts.set(name, text);
    const rawIndex = checked.indexOf(name) + 1;
    return { name, storage, family: familyOf(storage), rawIndex, mistyped: `${RAW}[${rawIndex}] IS NOT NULL` };
  });
  // Spaces alone are no value, which is for `required` to judge.
  const shown = (text: string): string => (request.plainOnly ? text : `nullif(${trimmed(text)}, '')`);
  const misfit = (name: string): string | undefined =>
    texts.has(name) ? `CASE WHEN ${quoteName(name)} IS NULL THEN ${shown(texts.get(name) ?? "")} END` : undefined;
  const anyMisfit = anyOf([...texts].map(([name, text]) => `(${quoteName(name)} IS NULL AND ${text} IS NOT NULL)`));
  const raw = `CASE WHEN ${anyMisfit} THEN [${checked.map((name) => misfit(name) ?? "NULL").join(", ")}] END::VARCHAR[] AS ${RAW}`;
  const outer = [...(row ? [ROW] : []), ...fields.map(({ name }) => quoteName(name)), raw];
  const select = (values: string[], from: string): string => `SELECT ${values.join(", ") || "1"} FROM ${from}`;
  return { sql: select(outer, `(${select(inner, `(${select(shared, from)})`)})`), columns };
}
