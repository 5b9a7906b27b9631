// A table that released rows are compared with and written to.
import type { GivenRow } from "@/lib/engine/warehouse/check/given";
import { quoteTable } from "@/lib/engine/warehouse/names";
import { selectTextRows, statementsOf, type TextRow } from "@/lib/engine/warehouse/text-rows";
import { type Cell, troubleOf, type Warehouse, type WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { SluiceError } from "@/lib/model/errors";
import { columnLike, textFor } from "./columns";
import { WRITING } from "./engines";

/** Told of rows that the engine will not take. The cause quotes no value. */
export type Refuse = (rows: GivenRow[], cause: string) => void;

interface Line extends TextRow {
  row: GivenRow;
}

export class RemoteTable {
  private failures = 0;
  readonly sql: string;

  private constructor(
    readonly warehouse: Warehouse,
    readonly name: string,
    readonly columns: WarehouseColumn[],
    private readonly timezone: string,
    private readonly run: (sql: string) => Promise<Cell[][]>,
  ) {
    this.sql = quoteTable(warehouse.dialect, name);
  }

  /** `isWriting` says that the session is inside `Writing.alone`. */
  static async open(warehouse: Warehouse, name: string, timezone: string, isWriting = false): Promise<RemoteTable> {
    const columns = await warehouse.describe(`SELECT * FROM ${quoteTable(warehouse.dialect, name)}`);
    const run = (sql: string): Promise<Cell[][]> =>
      isWriting ? WRITING[warehouse.engine].attempt(warehouse, sql) : warehouse.query(sql);
    return new RemoteTable(warehouse, name, columns, timezone, run);
  }

  column(name: string): WarehouseColumn {
    const column = columnLike(this.columns, name);
    if (column) return column;
    throw new SluiceError(
      "invalid",
      `${this.name} has no column ${name}, so its values would be lost. Add the column.`,
    );
  }

  /** Gives a value's text for the column, or undefined where it does not fit. */
  private spelling(name: string): (value: Cell | undefined) => Cell | undefined {
    const column = this.column(name);
    const isZoned = this.warehouse.dialect.zoned.test(column.storage);
    return (value) => (value == null ? null : textFor(value, column, isZoned, this.timezone));
  }

  /** Gives the columns in which a row's value does not fit. */
  misfitsAmong(names: string[]): (row: GivenRow) => string[] {
    const spellings = names.map((name) => this.spelling(name));
    return ({ values }) => names.filter((name, index) => spellings[index]?.(values[name]) === undefined);
  }

  private linesOf(rows: GivenRow[], names: string[]): Line[] {
    const spellings = names.map((name) => this.spelling(name));
    return rows.map((row) => ({
      row,
      id: row.id,
      cells: names.map((name, index) => spellings[index]?.(row.values[name]) ?? null),
    }));
  }

  /** The relation `g`, of `id` and the typed `c0`... */
  private given(lines: Line[], names: string[]): string {
    const { warehouse } = this;
    const typed = names.map(
      (name, index) => `${WRITING[warehouse.engine].fromText(`c${index}`, this.column(name), warehouse)} AS c${index}`,
    );
    return `(SELECT id, ${typed.join(", ")} FROM (${selectTextRows(warehouse, lines, names.length)}) texts) g`;
  }

  private compared(names: string[], among: string[], operator: string): string[] {
    const { quoteName } = this.warehouse.dialect;
    return names.map((name) => `t.${quoteName(this.column(name).name)} ${operator} g.c${among.indexOf(name)}`);
  }

  /** One value can fail a whole statement, so its rows are halved until the ones at fault stand alone. */
  private async each(
    rows: GivenRow[],
    names: string[],
    statement: (given: string) => string,
    onAnswer: (answer: Cell[][], rows: GivenRow[]) => unknown,
    refuse: Refuse,
  ): Promise<void> {
    let isSound = false;
    const attempt = async (lines: Line[]): Promise<unknown> => {
      const some = lines.map(({ row }) => row);
      const answer = await this.run(statement(this.given(lines, names))).catch((error: Error) => {
        if (troubleOf(error) !== "statement") throw error;
        return error;
      });
      if (!(answer instanceof Error)) return onAnswer(answer, some);
      // What fails with no rows is no row's fault.
      if (!isSound) await this.run(statement(this.given([], names)));
      isSound = true;
      if (lines.length === 1 || ++this.failures > WRITING[this.warehouse.engine].mostFailures)
        return refuse(some, answer.message);
      await attempt(lines.slice(0, lines.length >> 1));
      return attempt(lines.slice(lines.length >> 1));
    };
    for (const lines of statementsOf(this.linesOf(rows, names))) await attempt(lines);
  }

  /** The ids of the rows whose `key` the table has, each with whether a row there is also equal in `others`. */
  async find(
    rows: GivenRow[],
    key: string[],
    refuse: Refuse,
    { others = [] as string[], where = "" } = {},
  ): Promise<Map<number, boolean>> {
    // Lists and JSON cannot always be compared.
    const rest = others.filter((name) => !key.includes(name) && this.column(name).family !== "other");
    const names = [...key, ...rest];
    const isSame = ["true", ...this.compared(rest, names, "IS NOT DISTINCT FROM")].join(" AND ");
    const table = where ? `(SELECT * FROM ${this.sql} WHERE ${where}\n)` : this.sql;
    const found = new Map<number, boolean>();
    await this.each(
      rows,
      names,
      (given) => `SELECT g.id, max(CASE WHEN ${isSame} THEN 1 ELSE 0 END)
        FROM ${table} t JOIN ${given} ON ${this.compared(key, names, "=").join(" AND ")} GROUP BY g.id`,
      (answer) => answer.map(([id, same]) => found.set(Number(id), same === "1")),
      refuse,
    );
    return found;
  }

  private insertion(given: string, names: string[], key: string[], tag: string): string {
    const { engine, dialect } = this.warehouse;
    const select = `/* ${tag} */ SELECT ${names.map((_, index) => `g.c${index}`).join(", ")} FROM ${given}
      WHERE NOT EXISTS (SELECT 1 FROM ${this.sql} t WHERE ${this.compared(key, names, "=").join(" AND ")})`;
    return WRITING[engine].insert(
      this.sql,
      names.map((name) => dialect.quoteName(this.column(name).name)).join(", "),
      select,
    );
  }

  /** Throws if the engine can tell without writing that it would refuse. */
  async rehearse(names: string[], key: string[]): Promise<void> {
    await this.run(`EXPLAIN ${this.insertion(this.given([], names), names, key, "")}`);
  }

  /** Adds the rows whose key it lacks. Gives those of which the engine did not say that it wrote them. */
  async insert(rows: GivenRow[], names: string[], key: string[], tag: string, refuse: Refuse): Promise<GivenRow[]> {
    const unsure: GivenRow[][] = [];
    await this.each(
      rows,
      names,
      (given) => this.insertion(given, names, key, tag),
      (answer, some) => Number(answer[0]?.[0]) === some.length || unsure.push(some),
      refuse,
    );
    return unsure.flat();
  }
}
