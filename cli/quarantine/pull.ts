// Takes the batches that wait for a contract's pipeline, delivers them, and acknowledges each.
import { createWriteStream } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { call, download } from "@/cli/client/call";
import { findConnection } from "@/cli/client/connections";
import type { Server } from "@/cli/local-server";
import { printProgress } from "@/cli/terminal";
import type { SessionLimits } from "@/lib/engine/duckdb/watchdog";
import { newTemporaryFolder } from "@/lib/engine/files/temporary";
import type { Contract } from "@/lib/model/contract/schema";
import { type NamedTable, targetTableOf } from "@/lib/model/contract/sections/target";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import { describeBatch } from "@/lib/model/quarantine/words";
import type { BatchView, Waiting } from "@/lib/model/views/quarantine-actions";

export interface Pulling {
  /** The contract's file. */
  path: string;
  contract: Contract;
  environment: string | undefined;
  limits: SessionLimits;
  /** In place of the contract's target. */
  out?: string;
  reason?: string;
}

export async function findWaiting(server: Server, { contract, environment }: Pulling): Promise<Waiting["items"]> {
  const path = withQuery("/api/v1/quarantine/waiting", { dataset: contract.dataset, environment });
  return (await call<Waiting>(server, { method: "GET", path, signal: AbortSignal.timeout(60_000) })).items;
}

/** A folder or a table. */
export type Target = string | NamedTable;

export function targetOf({ path, contract, out }: Pulling): Target | undefined {
  return out ?? targetTableOf(contract) ?? (contract.target?.path && resolve(dirname(path), contract.target.path));
}

/** Undefined when someone else has dealt with it meanwhile. A kill at any point is mended by pulling again. */
export async function pullBatch(
  server: Server,
  { path, contract, limits, reason }: Pulling,
  batch: string,
  target: Target,
): Promise<BatchView | undefined> {
  const url = `/api/v1/quarantine/batches/${encodeURIComponent(batch)}`;
  const scratch = newTemporaryFolder();
  try {
    const rowsFile = join(scratch.path, "rows.jsonl");
    const lines = await download(server, { method: "POST", path: `${url}/pull`, body: { reason } }).catch(
      (error: unknown) => {
        if (!isSluiceError(error) || error.code !== "conflict") throw error;
      },
    );
    if (!lines) return undefined;
    await pipeline(lines, createWriteStream(rowsFile)).catch(({ message }: Error) => {
      throw new SluiceError("unavailable", `Batch ${batch} did not arrive whole (${message}). Pull it again.`);
    });
    const release = { contract, limits, rowsFile, batch, findConnection, base: dirname(resolve(path)) };
    const receipt =
      typeof target === "string"
        ? await (await import("@/lib/engine/release/deliver")).deliverBatch({ ...release, target })
        : await (await import("./into-table")).deliverIntoTable(server, url, { ...release, table: target });
    if (!receipt) return undefined;
    return await call<BatchView>(server, { method: "POST", path: `${url}/acknowledge`, body: receipt });
  } finally {
    scratch.remove();
  }
}

export function describePulled(batch: BatchView): string {
  return `Batch ${batch.id}: ${batch.state === "working" ? "Delivered. The server is recording it." : describeBatch(batch).filter(Boolean).join(" ")}`;
}

/** For `sluice check`, whose exit code speaks of its own data alone. With `--out` nobody may be reading the target. */
export async function pullAfterCheck(server: Server, pulling: Pulling): Promise<void> {
  try {
    const target = pulling.out ? undefined : targetOf(pulling);
    for (const { id, rows } of await findWaiting(server, pulling)) {
      const pulled = target && (await pullBatch(server, pulling, id, target));
      if (pulled) printProgress(describePulled(pulled));
      else if (!target)
        printProgress(
          `${counted(rows, "released row waits", "released rows wait")} in batch ${id}. Take it with \`sluice quarantine pull --out FOLDER\`.`,
        );
    }
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    printProgress(`Released rows were not pulled. ${error.message}`);
  }
}
