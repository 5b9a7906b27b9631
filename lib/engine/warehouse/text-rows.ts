// Rows that are sent to an engine inside a statement.
import type { Cell, Warehouse } from "./warehouse";

/** Trino refuses a statement of over a million characters, and quoting can double a text. */
const STATEMENT_CHARACTERS = 400_000;

export interface TextRow {
  id: number;
  cells: Cell[];
}

/** As many rows at a time as a statement can hold. */
export function* statementsOf<Row extends TextRow>(rows: Row[]): Iterable<Row[]> {
  let [some, size]: [Row[], number] = [[], 0];
  for (const row of rows) {
    const length = JSON.stringify(row.cells).length + 16;
    if (size + length > STATEMENT_CHARACTERS && some.length > 0) {
      yield some;
      [some, size] = [[], 0];
    }
    some.push(row);
    size += length;
  }
  if (some.length > 0) yield some;
}

/**
 * A SELECT of `id` and the texts `c0`... The rows are one JSON text, because Trino copies each expression into every
 * row of a VALUES list, and then takes many minutes to plan a few thousand.
 */
export function selectTextRows({ engine, dialect }: Warehouse, rows: TextRow[], width: number): string {
  const json = dialect.quoteText(JSON.stringify(rows.map(({ id, cells }) => [String(id), ...cells])));
  const [from, cell] = (
    {
      postgresql: [`jsonb_array_elements(CAST(${json} AS jsonb)) AS sent(r)`, (at) => `r ->> ${at}`],
      trino: [`UNNEST(CAST(json_parse(${json}) AS array(array(varchar)))) AS sent(r)`, (at) => `r[${at + 1}]`],
      databricks: [`(SELECT explode(from_json(${json}, 'array<array<string>>')) AS r) sent`, (at) => `r[${at}]`],
    } satisfies Record<typeof engine, [string, (at: number) => string]>
  )[engine];
  const texts = Array.from({ length: width }, (_, index) => `${cell(index + 1)} AS c${index}`);
  return `SELECT ${[`CAST(${cell(0)} AS bigint) AS id`, ...texts].join(", ")} FROM ${from}`;
}
