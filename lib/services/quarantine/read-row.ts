import type { Actor } from "@/lib/model/actor";
import { known } from "@/lib/model/collections";
import { type Rule, rulesOf, SHORTHAND_NAMES } from "@/lib/model/contract/rules";
import { labelOf } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { formatList } from "@/lib/model/format";
import type { Row } from "@/lib/model/quarantine/block";
import { blockOfRow, type RowEvent, valueIn, withEdits } from "@/lib/model/quarantine/row";
import type { ActionSpec } from "@/lib/model/quarantine/words";
import { isoTime } from "@/lib/model/time";
import type { OneRow, RowDetail, RowView } from "@/lib/model/views/quarantine-rows";
import { db } from "@/lib/platform/store/current";
import { findCurrent } from "@/lib/services/contracts/find";
import { readRevision } from "@/lib/services/revision";
import { findRunbook } from "@/lib/services/runbooks/find";
import { loadBlocks } from "./blocks/store";
import { columnsInOrder } from "./columns";
import { offendingIn } from "./offending";
import { openSight, type Sight } from "./sight";
import { runsOf, viewRows } from "./view-rows";

function askedBy(rule: Rule): string | undefined {
  if (rule.test === "condition") return rule.condition;
  if (rule.test === "type") return `${rule.column} is of type ${rule.type}`;
  if (rule.test === "unique") return `${formatList(rule.columns)} does not repeat`;
  if (rule.test === "references") return `${formatList(rule.columns)} is found in ${labelOf(rule.source)}`;
  if (rule.test === "wellFormed") return "The line can be read as a row";
  if (rule.test !== "values") return undefined;
  const stated = SHORTHAND_NAMES.flatMap((name) =>
    rule[name] === undefined ? [] : name === "required" ? name : `${name} ${[rule[name]].flat().join(", ")}`,
  );
  return `${rule.column}: ${stated.join("; ")}`;
}

function sentenceOf({ did, reasons = [] }: RowEvent, spec: ActionSpec | null, isStanding: boolean): string {
  return {
    repaired: isStanding ? "Repaired it." : "Repaired it. That has been undone.",
    undone: spec?.undoes === undefined ? "Undid its repairs." : "Undid a repair.",
    assigned: spec?.assignee ? `Assigned it to ${spec.assignee}.` : "Unassigned it.",
    commented: "Commented.",
    batched: "Asked for its release.",
    refused: `It stays, as it breaks ${formatList(reasons)}.`,
    returned: "It is not in the target, and is pending again.",
    carried: "Its delivery was evaluated again, and it was unchanged.",
    released: "It was delivered.",
    superseded: "The target already held it, or its delivery no longer has it.",
    discarded: "Discarded it.",
    expired: "It waited for longer than the contract allows.",
  }[did];
}

async function historyOf(sight: Sight, { work, original, state }: Row): Promise<RowDetail["history"]> {
  const { history = [], edits = [] } = work;
  const actions = await db().prisma.quarantineAction.findMany({
    where: { id: { in: history.flatMap(({ action }) => action ?? []) } },
    select: { id: true, by: true, spec: true },
  });
  return history.map((event) => {
    const action = actions.find(({ id }) => id === event.action);
    const spec: ActionSpec | null = JSON.parse(action?.spec ?? "null");
    const position = event.did === "repaired" ? edits.findIndex((edit) => edit.action === event.action) : -1;
    const before = withEdits(original.values, edits.slice(0, position));
    return {
      at: isoTime(event.at),
      by: action?.by ?? "Sluice",
      did: event.did,
      text: sentenceOf(event, spec, position >= 0),
      note: spec?.note ?? null,
      action: event.action ?? null,
      changes: Object.entries(edits[position]?.values ?? {}).map(([column, value]) => ({
        column,
        before: sight.show(column, valueIn(before, column)),
        after: sight.show(column, value),
      })),
      undoable: position >= 0 && state === "pending",
    };
  });
}

export async function readRow(actor: Actor, input: OneRow): Promise<RowDetail> {
  const sight = await openSight(actor, { ...input, filter: { ids: [input.id] } });
  const { id: datasetId, name, owner } = sight.dataset;
  const { data: asOf } = await readRevision();
  const [block] = await loadBlocks(db(), [blockOfRow(input.id)]);
  const row = block?.head.datasetId === datasetId ? block.rows.find(({ id }) => id === input.id) : undefined;
  if (!row)
    throw new SluiceError(
      "not_found",
      `${name} has no row ${input.id}. It may have been erased, or carried to a newer run.`,
    );
  const contract = (await findCurrent(db(), datasetId))?.contract;
  const columns = columnsInOrder(contract, Object.keys(row.values));
  const offending = await offendingIn(db(), datasetId);
  const checks = await db().prisma.check.findMany({ where: { datasetId, name: { in: row.work.reasons } } });
  const runbook = await findRunbook(db(), datasetId);
  const rules = contract ? rulesOf(contract) : [];
  return {
    ...((await viewRows(sight, [row], columns, offending))[0] as RowView),
    columns: columns.map((column) => sight.describe(column)),
    owner,
    delivery: known(await runsOf([row]), row.block.head.runId).delivery,
    rules: row.work.reasons.map((reason) => {
      const rule = rules.find((each) => each.name === reason);
      const description = checks.find((check) => check.name === reason)?.description;
      return {
        name: reason,
        columns: offending(reason, columns),
        asks: description ?? (rule && askedBy(rule)) ?? null,
        runbook: runbook.get(reason) ?? null,
      };
    }),
    history: await historyOf(sight, row),
    asOf,
  };
}
