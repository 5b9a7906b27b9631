import type { Actor } from "@/lib/model/actor";
import type { Row } from "@/lib/model/quarantine/block";
import { blockOfRow } from "@/lib/model/quarantine/row";
import { columnsIn } from "@/lib/model/quarantine/summary";
import type { RowCount, RowSearch, Rows, RowsQuery, Selection } from "@/lib/model/views/quarantine-rows";
import { db } from "@/lib/platform/store/current";
import { countMatches, matchingRows, searchBlocks } from "./blocks/search";
import { offendingIn } from "./offending";
import { openSight } from "./sight";
import { viewRows } from "./view-rows";

/** A page waits for its total only while that takes no more blocks than these. */
const COUNTING_BUDGET = 24;

export async function searchRows(actor: Actor, input: RowSearch): Promise<Rows> {
  const { limit, cursor } = input;
  const sight = await openSight(actor, input);
  const search = await searchBlocks(sight.dataset.id, input.filter);
  const [lastAt = Infinity, lastRun = 0, lastRow = 0] = cursor?.split("_").map(Number) ?? [];
  const entries = search.entries.filter(
    ({ at, runId, id }) => (lastAt - at || lastRun - runId || id - blockOfRow(lastRow)) >= 0,
  );
  const found: Row[] = [];
  for await (const rows of matchingRows({ ...search, entries }, limit)) {
    found.push(...rows.filter(({ id }) => blockOfRow(id) !== blockOfRow(lastRow) || id > lastRow));
    if (found.length > limit) break;
  }
  const page = found.slice(0, limit);
  const last = found.length > limit ? page.at(-1) : undefined;
  const offending = await offendingIn(db(), sight.dataset.id);
  const present = columnsIn(page);
  // An offending cell that every row leaves out still has to be there to repair.
  const lacking = page.flatMap(({ work }) => work.reasons.flatMap((reason) => offending(reason, present)));
  const columns = [...new Set([...present, ...lacking.filter((column) => sight.columns.includes(column))])];
  return {
    items: await viewRows(sight, page, columns, offending),
    next: last ? `${last.block.head.at}_${last.block.head.runId}_${last.id}` : null,
    columns: columns.map((name) => sight.describe(name)),
    total: cursor || last ? await countMatches(search, COUNTING_BUDGET) : page.length,
    asOf: search.asOf,
  };
}

export function listRows(actor: Actor, { dataset, environment, limit, cursor, ...filter }: RowsQuery): Promise<Rows> {
  return searchRows(actor, { dataset, environment, limit, cursor, filter });
}

export async function countRows(actor: Actor, input: Selection): Promise<RowCount> {
  const search = await searchBlocks((await openSight(actor, input)).dataset.id, input.filter);
  return { rows: (await countMatches(search, Infinity)) ?? 0, asOf: search.asOf };
}
