import { columnOf, respell } from "@/lib/engine/warehouse/connectors/cells";
import { backstopSeconds, type Connect, collect, PARTING_MS } from "@/lib/engine/warehouse/connectors/driver";
import { kindOfStatement } from "@/lib/engine/warehouse/connectors/statements";
import type { Cell, WarehouseColumn } from "@/lib/engine/warehouse/warehouse";
import { workspaceApi } from "./api";
import { selectExactly, spellingOf } from "./cells";
import { chunksOf, execute, type Statement, type Submission } from "./statement";

const SESSIONS = "/api/2.0/sql/sessions";
const LONGEST_TIMEOUT_SECONDS = 172_800;
/** A chunk is some 20 MB, too much for one page. */
const PAGE_ROWS = 10_000;

function columnsOf({ manifest }: Statement): WarehouseColumn[] {
  return (manifest?.schema?.columns ?? []).map(({ name, type_text }) => columnOf(name, type_text));
}

export const connect: Connect = async (address, options, opening) => {
  const api = await workspaceApi(address);
  const [warehouse_id = ""] = address.path;
  // Only a session can have a time zone, or ANSI mode where the workspace has it off.
  const { session_id } = await api
    .call<{ session_id: string }>("POST", SESSIONS, opening, {
      warehouse_id,
      catalog: address.options.get("catalog"),
      schema: address.options.get("schema"),
      session_confs: {
        timezone: options.timezone,
        ansi_mode: "true",
        statement_timeout: String(Math.min(backstopSeconds(options), LONGEST_TIMEOUT_SECONDS)),
      },
    })
    .catch((error) => {
      api.close();
      throw error;
    });

  const run = (statement: string, disposition: Submission["disposition"], signal: AbortSignal): Promise<Statement> =>
    execute(api, { warehouse_id, session_id, statement, disposition }, signal, options.writable);

  async function describe(select: string, signal: AbortSignal): Promise<WarehouseColumn[]> {
    return columnsOf(await run(`SELECT * FROM (${select}\n) LIMIT 0`, "INLINE", signal));
  }

  // Databricks has no read-only mode. A query only ever runs as a subquery, where the grammar allows no write.
  async function* pages(
    sql: string,
    disposition: Submission["disposition"],
    signal: AbortSignal,
  ): AsyncGenerator<Cell[][]> {
    const columns = kindOfStatement(sql) === "query" ? await describe(sql, signal) : undefined;
    const statement = await run(columns ? selectExactly(sql, columns) : sql, disposition, signal);
    const spellings = (columns ?? columnsOf(statement)).map(spellingOf);
    for await (const rows of chunksOf(api, statement, signal))
      for (let start = 0; start < rows.length; start += PAGE_ROWS)
        yield respell(rows.slice(start, start + PAGE_ROWS), spellings);
  }

  return {
    describe,
    query: (sql, signal) => collect(pages(sql, "INLINE", signal)),
    stream: (select, signal) => pages(select, "EXTERNAL_LINKS", signal),
    async close() {
      const path = `${SESSIONS}/${session_id}?warehouse_id=${warehouse_id}`;
      await api.call("DELETE", path, AbortSignal.timeout(PARTING_MS)).finally(api.close);
    },
  };
};
