// The rows that were added since the last run.
import { hash } from "node:crypto";
import { mayShowUnder } from "@/lib/engine/plan";
import type { Warehouse } from "@/lib/engine/warehouse/warehouse";
import { modeOf } from "@/lib/model/contract/schema";
import type { TableSource } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { surveyEnds } from "./ends";
import {
  afterPrinting,
  firstProgress,
  markKeyOf,
  markOf,
  type Progress,
  progressIn,
  type Range,
  withUnpublished,
} from "./progress";
import { type Choice, literalOf, type Scope, scopeColumn } from "./scope";
import type { RemoteTable, TypedColumn } from "./table";

function growingColumn(table: RemoteTable, name: string): TypedColumn {
  const column = scopeColumn(table, name);
  if (column.family === "date")
    throw new SluiceError(
      "invalid",
      `${column.name} is a date, so rows added later on a day that was checked would be skipped. Use source.partition, or a column that grows with each batch.`,
    );
  // As text, 10 would come before 9.
  const { stored } = column;
  return column.family === "text" && stored.family !== "text"
    ? { ...column, ...stored, name: column.name, value: table.dialect.quoteName(stored.name), raw: undefined }
    : column;
}

function rowsIn(table: RemoteTable, column: TypedColumn, range: Range): Scope {
  const [after, upTo] = range.map((value) => (value === null ? undefined : literalOf(table, column, value)));
  return {
    where: upTo ? `${after ? `${column.value} > ${after} AND ` : ""}${column.value} <= ${upTo}` : "false",
    others: after && `${column.value} <= ${after}`,
  };
}

function unpublishedScope(table: RemoteTable, column: TypedColumn, source: TableSource, last: Progress): Scope {
  const next = afterPrinting(last);
  const ranges = next.unpublished;
  return {
    ...rowsIn(table, column, [ranges[0]?.[0] ?? null, ranges.at(-1)?.[1] ?? null]),
    parts: ranges.length > 1 ? ranges.map((range) => rowsIn(table, column, range)) : undefined,
    markAs: () => markOf(source, next),
  };
}

/** Where a run begins, and what stands of the runs before it. */
function startFrom(last: Progress, task: string | undefined): { after: string | null; before: Progress } {
  // Nobody has heard of an attempt that was cut off, so its rows are taken again.
  if (last.passed && !(task && last.task === task)) return { after: last.range[1], before: last };
  const [after] = last.range;
  return { after, before: { ...last, unpublished: last.unpublished.filter(([start]) => start !== after) } };
}

export async function incrementalScope(
  warehouse: Warehouse,
  table: RemoteTable,
  source: TableSource,
  choice: Choice,
): Promise<Scope> {
  const { contract, task, startAt, allRows } = choice;
  const column = growingColumn(table, source.incremental ?? "");
  const last = progressIn(await choice.findMark?.(markKeyOf(source)));
  if (choice.again) return unpublishedScope(table, column, source, last);

  const isLoad = modeOf(contract) === "load";
  const start = startFrom(last, task);
  const survey = { column, timezone: contract.timezone, mark: start.after, known: last.ends };
  const { ends, newest, hasRestarted } = await surveyEnds(warehouse, table, survey);
  const isInDoubt = hasRestarted && !startAt && !allRows;
  // Only the pipeline's owner knows whether these rows are in the target already.
  if (isInDoubt && isLoad)
    throw new SluiceError(
      "conflict",
      `The rows of ${source.table} up to the last ${column.name} that was loaded are not those that were checked, as when a table is emptied and filled again. Run \`sluice check\` with --restart to take all its rows as new, or with --resume to take only those after that ${column.name}.`,
    );
  const restarts = start.after !== null && (isInDoubt || allRows || startAt === "first");
  const before = restarts ? firstProgress(last.round + 1) : start.before;
  const range: Range = restarts ? [null, ends.rows.at(-1)?.[0] ?? null] : [start.after, newest ?? start.after];

  const mayShow = mayShowUnder(contract, table.columns).key(`"${column.name}"`, column.family === "timestamp");
  const after = range[0] && (mayShow ? range[0] : `#${hash("sha1", range[0], "hex").slice(0, 12)}`);
  const passing = { ends, unpublished: isLoad ? withUnpublished(before, range) : [] };
  return {
    ...rowsIn(table, column, range),
    // Under an earlier round's name, it would replace that load and its pending rows.
    delivery: `${after ? `after ${after}` : "first rows"}${before.round > 1 ? `, round ${before.round}` : ""}`,
    words: after ? `${column.name} after ${after}` : undefined,
    note: isInDoubt ? `all rows, as ${column.name} has started again` : undefined,
    markAs: (passed) => markOf(source, { ...before, ...(passed ? passing : {}), range, passed, task }),
  };
}
