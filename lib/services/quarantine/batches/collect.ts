import type { Contract } from "@/lib/model/contract/schema";
import { SluiceError } from "@/lib/model/errors";
import { matchingRows, type Search, searchBlocks } from "@/lib/services/quarantine/blocks/search";
import { RowsFile } from "@/lib/services/quarantine/sql-work";
import { toBatchRows } from "./lines";
import { releasingIn, type StoredBatch } from "./read";

const TRIES = 5;

export function searchBatch({ id, datasetId }: StoredBatch): Promise<Search> {
  return searchBlocks(datasetId, { batch: id, state: "releasing" });
}

/**
 * Writes every row that the batch has yet to deliver, once each. A row can be carried to a newer run meanwhile, and
 * one that was missed would be closed as delivered, so the rows are counted.
 */
export async function collectBatch(batch: StoredBatch, contract: Contract, scratch: string): Promise<RowsFile> {
  for (let tries = 0; tries < TRIES; tries++) {
    const file = await RowsFile.create(scratch);
    const tickets = new Set<number>();
    const search = await searchBatch(batch);
    for await (const rows of matchingRows({ ...search, entries: search.entries.toSorted((a, b) => a.id - b.id) })) {
      const lines = await toBatchRows(rows, contract);
      for (const { id } of lines) tickets.add(id);
      await file.add(lines);
    }
    if (file.rows === releasingIn(batch) && tickets.size === file.rows) return file;
  }
  throw new SluiceError("unavailable", `The rows of batch ${batch.id} are being changed. Try again.`);
}
