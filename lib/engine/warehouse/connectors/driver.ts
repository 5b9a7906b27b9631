// What differs between engines. `session.ts` adds what they share.
import type { Cell, WarehouseColumn, WarehouseOptions } from "@/lib/engine/warehouse/warehouse";
import type { WarehouseAddress } from "@/lib/model/warehouse-address";

/** When a signal fires or a loop is left, the statement is cancelled in the engine before the call ends. */
export interface Driver {
  query(sql: string, signal: AbortSignal): Promise<Cell[][]>;
  stream(select: string, signal: AbortSignal): AsyncIterable<Cell[][]>;
  copy?(select: string, signal: AbortSignal): AsyncIterable<string>;
  describe(select: string, signal: AbortSignal): Promise<WarehouseColumn[]>;
  close(): Promise<void>;
}

export type Connect = (address: WarehouseAddress, options: WarehouseOptions, signal: AbortSignal) => Promise<Driver>;

/** How long an engine gets to confirm a cancellation or a goodbye. */
export const PARTING_MS = 3000;

/** The engine's own limit, which ends a statement even if this process is killed. Ours comes first. */
export function backstopSeconds({ timeoutMs }: WarehouseOptions): number {
  return Math.ceil(timeoutMs / 1000) + 2;
}

/**
 * Calls `cancel` as soon as the signal fires, even while a stream's reader is busy elsewhere. The function that it gives
 * ends the watch, and cancels a statement that is not over.
 */
export function cancelOnAbort(
  signal: AbortSignal,
  cancel: (patience: AbortSignal) => Promise<unknown>,
): (isOver: boolean) => Promise<void> {
  let cancelling: Promise<unknown> | undefined;
  const start = (): void => {
    // The caller has an error or an answer already, which says more than this one would.
    cancelling ??= cancel(AbortSignal.timeout(PARTING_MS)).catch(() => undefined);
  };
  signal.addEventListener("abort", start);
  return async (isOver) => {
    signal.removeEventListener("abort", start);
    if (!isOver) start();
    await cancelling;
  };
}

export async function collect(pages: AsyncIterable<Cell[][]>): Promise<Cell[][]> {
  const all: Cell[][][] = [];
  for await (const page of pages) all.push(page);
  return all.flat();
}
