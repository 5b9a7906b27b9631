import type { Cell } from "@/lib/engine/warehouse/warehouse";
import { readLineage } from "@/lib/importers/databricks/lineage";
import { readMonitoring } from "@/lib/importers/databricks/monitoring";
import type { Located } from "@/lib/importers/documents";
import { readLog } from "@/lib/importers/lakeflow/read";
import { chunksOf } from "@/lib/model/collections";
import { PULL_SPECS, type PullKind, type PullSpec } from "@/lib/model/pulls";
import type { ParsedInput } from "@/lib/model/report";
import type { ImportAccount } from "@/lib/model/views/imports";
import type { Brought } from "@/lib/model/views/pulls";
import { giveWay } from "@/lib/platform/pace";
import { SYSTEM } from "@/lib/services/authorise";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";

/** They are parsed in the server, between two requests. */
const ROWS_AT_ONCE = 2000;

const READERS: Record<PullSpec["reads"], (rows: Located[]) => ParsedInput> = {
  events: readLog,
  lineage: (rows) => readLineage(rows, { hints: {} }),
  monitoring: readMonitoring,
};

export interface Destination {
  kind: PullKind;
  environment: string;
  columns: string[];
  /** Added to as rows are stored. */
  brought: Brought;
}

function addAccount(brought: Brought, unit: string, { lines, skipped, notes }: ImportAccount): void {
  for (const { what, added, known } of lines) {
    if (added > 0) brought.added[what] = (brought.added[what] ?? 0) + added;
    if (what === unit) brought.known += known;
  }
  for (const { reason, count } of skipped) brought.skipped[reason] = (brought.skipped[reason] ?? 0) + count;
  brought.notes = [...new Set([...brought.notes, ...notes])];
}

function locateRow(columns: string[], cells: Cell[]): Located {
  const value = Object.fromEntries(columns.map((name, index) => [name, cells[index]]));
  return { value, place: value.id ? `event ${value.id}` : `the row of ${value.event_time ?? value.timestamp}` };
}

/** Takes a SELECT's rows through their importer and the one door, holding one page at a time. */
export async function storeRows(
  pages: AsyncIterable<Cell[][]>,
  { kind, environment, columns, brought }: Destination,
  signal: AbortSignal,
): Promise<void> {
  for await (const page of pages) {
    for (const rows of chunksOf(page, ROWS_AT_ONCE)) {
      signal.throwIfAborted();
      const parsed = READERS[PULL_SPECS[kind].reads](rows.map((cells) => locateRow(columns, cells)));
      addAccount(brought, parsed.unit, await recordInput(SYSTEM, sliceInput(parsed), { environment }));
      await giveWay();
    }
  }
}
