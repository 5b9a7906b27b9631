import { dirname, join } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { newTemporaryFolder, type TemporaryFolder } from "@/lib/engine/files/temporary";
import { quoteText, textList } from "@/lib/engine/sql";
import { diskIsFull } from "@/lib/model/errors";
import { patternOf } from "./dialect";
import { outOfMemory, type SessionLimits, Watchdog } from "./watchdog";

export interface SessionOptions {
  /** All that may be read. */
  files: string[];
  /** All that may be written. */
  outputFiles?: string[];
  timezone: string;
  limits: SessionLimits;
  /** Hundreds of rules share a statement. DuckDB would make each IN list a join, and take seconds to plan them. */
  manyRules?: boolean;
  /** Told what is being done, and how far the present query has come, from 0 to 1. */
  onProgress?(doing: string, share: number | undefined): void;
}

/** A statement failed, and the session can go on. Its message quotes no data. */
export class QueryError extends Error {
  override readonly name = "QueryError";
  /** DuckDB's first line, which may quote data. */
  readonly unsafeDetail: string;

  /** Until a statement runs it has seen no row. After that, any kind of error can quote one. */
  constructor(original: string, hasRun: boolean) {
    const [first = ""] = original.split("\n");
    const kind = /Division by zero/.exec(first)?.[0] ?? /^[\w ]+? Error/.exec(first)?.[0] ?? "Error";
    super(hasRun ? `${kind} on one of the rows. Its details are left out, as they may quote data.` : first);
    this.unsafeDetail = first;
  }
}

const PROGRESS_MS = 250;

/** One DuckDB in memory, confined to the files it is given: no other files, no network, no extensions. */
export class Session {
  private doing = "";
  private watchdog: Watchdog;
  private readonly timer: NodeJS.Timeout;
  private tables = 0;

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    private readonly folder: TemporaryFolder,
    readonly options: SessionOptions,
  ) {
    this.watchdog = new Watchdog(options.limits);
    this.timer = setInterval(() => {
      if (this.watchdog.check()) connection.interrupt();
      const { percentage } = connection.progress;
      options.onProgress?.(this.doing, percentage > 0 ? percentage / 100 : undefined);
    }, PROGRESS_MS);
    process.prependOnceListener("exit", this.abandon);
  }

  /** Private, and removed at the end. */
  get scratch(): string {
    return this.folder.path;
  }

  /** A statement that went on could write to the folder while it is being removed. */
  private readonly abandon = (): void => {
    this.connection.interrupt();
    this.folder.remove();
  };

  static async open(options: SessionOptions): Promise<Session> {
    const { files, outputFiles = [], timezone, limits } = options;
    const folder = newTemporaryFolder();
    const instance = await DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      memory_limit: `${limits.memoryMib}MiB`,
      temp_directory: join(folder.path, "spill"),
      // Each file is read once or twice, so a cache of it would only take memory from the work.
      enable_external_file_cache: "false",
      disabled_optimizers: options.manyRules ? "in_clause" : "",
    });
    const session = new Session(instance, await instance.connect(), folder, options);
    // DuckDB looks for a database's write-ahead log beside it.
    const readable = files.flatMap((file) => [file, patternOf(file), `${file}.wal`]);
    await session.connection.run(`
      SET TimeZone = ${quoteText(timezone)}; SET Calendar = 'gregorian';
      SET enable_progress_bar = true; SET enable_progress_bar_print = false;
      SET allowed_paths = [${textList([...readable, ...outputFiles])}];
      SET allowed_directories = [${quoteText(folder.path)}];
      SET allowed_configs = ['disabled_optimizers'];
      SET enable_external_access = false; SET lock_configuration = true`);
    return session;
  }

  announce(doing: string): void {
    this.doing = doing;
  }

  /** For a session that lives long: the work has the limits to itself, and leaves no table behind. */
  async afresh<Result>(work: () => Promise<Result>): Promise<Result> {
    this.watchdog = new Watchdog(this.options.limits);
    const result = await work();
    const drops = await this.rows<{ drop: string }>(`
      SELECT format('DROP {} "{}"', kind, name) AS "drop" FROM (
        SELECT 'VIEW' AS kind, view_name AS name FROM duckdb_views() WHERE temporary AND NOT internal
        UNION ALL SELECT 'TABLE', table_name FROM duckdb_tables() WHERE temporary)`);
    if (drops.length > 0) await this.connection.run(drops.map(({ drop }) => drop).join("; "));
    return result;
  }

  /** A name for a working table that no other has. */
  newName(purpose: string): string {
    return `__${purpose}_${++this.tables}`;
  }

  /** Runs exactly one statement. Whole numbers come back as numbers, so cast to text any that may pass 2^53. */
  rows<Row>(sql: string): Promise<Row[]> {
    return this.watchdog.watch(() => this.execute<Row>(sql));
  }

  private async execute<Row>(sql: string): Promise<Row[]> {
    // Only a single statement can be prepared. One that is prepared is planned twice, so the others are spared that.
    if (sql.includes(";")) await this.plan(sql);
    const reader = await this.connection.runAndReadAll(sql).catch((error: Error) => this.blame(sql, error));
    const rows = reader.getRowObjectsJS();
    for (const row of rows) for (const name in row) if (typeof row[name] === "bigint") row[name] = Number(row[name]);
    return rows as Row[];
  }

  private async plan(sql: string): Promise<void> {
    const statement = await this.connection.prepare(sql).catch(({ message }: Error) => {
      throw this.explain(message, false);
    });
    statement.destroySync();
  }

  /** Planning the statement again shows whether it failed before it saw a row. */
  private async blame(sql: string, { message }: Error): Promise<never> {
    const error = this.explain(message, true);
    if (error instanceof QueryError && !this.watchdog.check()) await this.plan(sql);
    throw error;
  }

  async row<Row>(sql: string): Promise<Row> {
    return (await this.rows<Row>(sql))[0] as Row;
  }

  /** Gives the number of rows written. */
  async run(sql: string): Promise<number> {
    return (await this.row<{ Count: number } | undefined>(sql))?.Count ?? 0;
  }

  /** Stores rows in the order of their source. DuckDB would make a list of five or more a join, which loses it. */
  async runInOrder(sql: string): Promise<number> {
    if (this.options.manyRules) return this.run(sql);
    await this.run("SET disabled_optimizers = 'in_clause'");
    return this.run(sql).finally(() => this.run("SET disabled_optimizers = ''"));
  }

  async describe(relation: string): Promise<{ name: string; storage: string }[]> {
    const columns = await this.rows<{ column_name: string; column_type: string }>(`DESCRIBE FROM ${relation}`);
    return columns.map(({ column_name: name, column_type: storage }) => ({ name, storage }));
  }

  private explain(message: string, hasRun: boolean): Error {
    if (message.startsWith("Out of Memory")) return outOfMemory(this.options.limits);
    if (/^IO Error.*No space left/.test(message))
      return diskIsFull(dirname(this.options.outputFiles?.find((file) => message.includes(file)) ?? this.scratch));
    return new QueryError(message.replace(/^Failed to extract statements: /, ""), hasRun);
  }

  close(): void {
    clearInterval(this.timer);
    process.off("exit", this.abandon);
    this.abandon();
    const release = (): void => {
      this.connection.closeSync();
      this.instance.closeSync();
    };
    // Closing waits for the statement that is running.
    if (this.watchdog.abandoned) void this.watchdog.abandoned.then(release);
    else release();
  }
}

export async function withSession<Result>(
  options: SessionOptions,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = await Session.open(options);
  try {
    return await use(session);
  } finally {
    session.close();
  }
}
