import type { Actor } from "@/lib/model/actor";
import { sumBy } from "@/lib/model/collections";
import { columnsOf, WELL_FORMED } from "@/lib/model/contract/rules";
import { LIMITS } from "@/lib/model/limits";
import type { RowValues } from "@/lib/model/masking";
import type { Row } from "@/lib/model/quarantine/block";
import { isWhole, repairOf, writtenBy } from "@/lib/model/quarantine/repair";
import { addTo } from "@/lib/model/quarantine/summary";
import type { Preview, PreviewRequest, Receipt } from "@/lib/model/views/quarantine-actions";
import { withScratch } from "@/lib/platform/scratch";
import { db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import { onlyPending } from "./actions/start";
import { toBatchRows } from "./batches/lines";
import { byReason } from "./batches/read";
import { matchingRows, type Search, searchBlocks } from "./blocks/search";
import { findDestination, type Reachable } from "./destination";
import { repairSpecOf } from "./repair-spec";
import { openSight } from "./sight";
import { computeRepairs, judgeOrDeliver, RowsFile } from "./sql-work";
import { shownValues } from "./view-rows";

const EXAMPLES = 8;

function firstOf(search: Search): Search {
  let rows = 0;
  const entries = search.entries.filter((entry) => {
    const before = rows;
    rows += search.matcher.exactly(entry) ?? search.matcher.atMost(entry);
    return before < LIMITS.previewRows;
  });
  return { ...search, entries };
}

function verdictOf(
  matched: number,
  { refused, superseded }: Receipt,
  { contract, base, how }: Reachable,
): Preview["verdict"] {
  const reasons = new Map<string, number>();
  for (const { reasons: broken, ids } of refused) for (const reason of broken) addTo(reasons, reason, ids.length);
  const failing = sumBy(refused, ({ ids }) => ids.length);
  const refers =
    contract.expectations.some(({ references }) => references) ||
    Object.values(contract.columns).some(({ references }) => references);
  const notes = [
    how === "direct" ? [] : "What the target already holds is checked when the batch is delivered.",
    refers && !base ? "References to other files are checked when the batch is delivered." : [],
  ].flat();
  return {
    passing: matched - failing - superseded.length,
    superseded: superseded.length,
    failing,
    reasons: byReason(reasons),
    notes,
  };
}

/** What a repair would change, and what releasing the rows would then do. It stores nothing. */
export async function previewRepair(actor: Actor, input: PreviewRequest): Promise<Preview> {
  const sight = await openSight(actor, input);
  const { id: datasetId } = sight.dataset;
  const spec = repairSpecOf(sight, { ...input, filter: onlyPending(input.filter, "repaired") });
  const all = await searchBlocks(datasetId, spec.filter, { asOf: input.asOf });
  const search = firstOf(all);
  const found = await findDestination(datasetId);
  const destination = found.how !== "none" && found.canJudge ? found : undefined;
  const declared = destination ? [...columnsOf(destination.contract).keys()] : [];
  const written = writtenBy(spec);

  return withScratch(async (scratch) => {
    const computed = await computeRepairs(matchingRows(search), spec, (await findCurrent(db(), datasetId))?.contract, {
      scratch,
    });
    const counts = { matched: 0, changed: 0, conflicts: 0, skipped: 0 };
    const examples: Omit<Preview["examples"][number], "reasons">[] = [];
    const unformed: number[] = [];
    const file = await RowsFile.create(scratch);
    function repaired(row: Row): RowValues {
      const repair = written.length > 0 ? repairOf(row, spec, actor.name, computed(row)) : undefined;
      counts.matched += 1;
      if (repair === "skipped") counts.skipped += 1;
      else if (repair) counts["values" in repair ? "changed" : "conflicts"] += 1;
      const changes = typeof repair === "object" && "values" in repair ? repair.values : undefined;
      const values = changes ? { ...row.values, ...changes } : row.values;
      if ((changes || written.length === 0) && examples.length < EXAMPLES) {
        const [before, after] = [shownValues(sight, row.values, written), shownValues(sight, values, written)];
        examples.push({ id: row.id, origin: row.original.origin ?? null, before, after });
      }
      return values;
    }
    for await (const rows of matchingRows(search)) {
      const values = new Map(rows.map((row) => [row, repaired(row)]));
      const valuesOf = (row: Row): RowValues => values.get(row) ?? {};
      const whole = rows.filter((row) => isWhole(row, valuesOf(row), declared) || !unformed.push(row.id));
      if (destination) await file.add(await toBatchRows(whole, destination.contract, valuesOf));
    }

    const judged =
      destination && file.rows > 0
        ? await judgeOrDeliver({ ...destination, rowsFile: file.path }, { scratch })
        : { refused: [], superseded: [] };
    const receipt = {
      ...judged,
      refused: [...judged.refused, ...(unformed.length > 0 ? [{ reasons: [WELL_FORMED], ids: unformed }] : [])],
    };
    const reasonsOf = (id: number): string[] | null =>
      destination ? (receipt.refused.find(({ ids }) => ids.includes(id))?.reasons ?? []) : null;
    return {
      ...counts,
      complete: search.entries.length === all.entries.length,
      verdict: destination ? verdictOf(counts.matched, receipt, destination) : null,
      examples: examples.map((example) => ({ ...example, reasons: reasonsOf(example.id) })),
    };
  });
}
