// One statement through the Statement Execution API: submit, poll, and follow its chunks.
import { setTimeout as sleep } from "node:timers/promises";
import { cancelOnAbort, PARTING_MS } from "@/lib/engine/warehouse/connectors/driver";
import { type Cell, WarehouseError } from "@/lib/engine/warehouse/warehouse";
import { formatCount } from "@/lib/model/format";
import type { Api, ExternalLink } from "./api";
import { type Failure, statementError } from "./errors";

const STATEMENTS = "/api/2.0/sql/statements";
const FIRST_POLL_MS = 20;
const SLOWEST_POLL_MS = 2000;

export interface Submission {
  warehouse_id: string;
  session_id: string;
  statement: string;
  disposition: "INLINE" | "EXTERNAL_LINKS";
}

interface Chunk {
  data_array?: Cell[][];
  external_links?: ExternalLink[];
  next_chunk_internal_link?: string;
}

export interface Statement {
  statement_id: string;
  status: { state: string; error?: Failure };
  manifest?: {
    schema?: { columns?: { name: string; type_text: string }[] };
    total_row_count?: number;
    truncated?: boolean;
  };
  result?: Chunk;
}

function isRunning({ status }: Statement): boolean {
  return status.state === "PENDING" || status.state === "RUNNING";
}

/** Only its answer has the id to cancel by, so the request outlasts the signal for a while. */
async function submit(api: Api, submission: Submission, signal: AbortSignal): Promise<Statement> {
  signal.throwIfAborted();
  const patience = new AbortController();
  const giveUp = (): void => void setTimeout(() => patience.abort(), PARTING_MS).unref();
  signal.addEventListener("abort", giveUp);
  try {
    return await api.call("POST", STATEMENTS, patience.signal, {
      ...submission,
      format: "JSON_ARRAY",
      wait_timeout: "0s",
    });
  } finally {
    signal.removeEventListener("abort", giveUp);
  }
}

export async function execute(
  api: Api,
  submission: Submission,
  signal: AbortSignal,
  writable?: boolean,
): Promise<Statement> {
  let statement = await submit(api, submission, signal);
  const id = statement.statement_id;
  const finish = cancelOnAbort(signal, (patience) => api.call("POST", `${STATEMENTS}/${id}/cancel`, patience));
  try {
    for (let pause = FIRST_POLL_MS; isRunning(statement); pause = Math.min(pause * 1.25, SLOWEST_POLL_MS)) {
      await sleep(pause, undefined, { signal });
      statement = await api.call("GET", `${STATEMENTS}/${id}`, signal);
    }
  } finally {
    await finish(!isRunning(statement));
  }
  const { state, error = {} } = statement.status;
  if (state === "FAILED") throw statementError(id, error, writable);
  if (state !== "SUCCEEDED")
    throw new WarehouseError("down", `statement ${id} was ${state.toLowerCase()} in Databricks.`);
  return statement;
}

export async function* chunksOf(
  api: Api,
  { manifest, result }: Statement,
  signal: AbortSignal,
): AsyncGenerator<Cell[][]> {
  if (manifest?.truncated)
    throw new WarehouseError(
      "resources",
      "Databricks cut the answer short at its size limit. Select fewer rows or columns.",
    );
  let count = 0;
  for (let chunk = result; chunk; ) {
    // Links expire, so each is asked for when its turn comes.
    const [link] = chunk.external_links ?? [];
    const rows = link ? await api.download<Cell[][]>(link, signal) : (chunk.data_array ?? []);
    count += rows.length;
    yield rows;
    const next = link?.next_chunk_internal_link ?? chunk.next_chunk_internal_link;
    chunk = next ? await api.call<Chunk>("GET", next, signal) : undefined;
  }
  const promised = manifest?.total_row_count ?? count;
  if (count !== promised)
    throw new WarehouseError(
      "down",
      `Databricks announced ${formatCount(promised)} rows and sent ${formatCount(count)}.`,
    );
}
