// What a steward can ask of some rows.
import { randomBytes } from "node:crypto";
import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { writtenBy } from "@/lib/model/quarantine/repair";
import type {
  ActionView,
  AssignRequest,
  CommentRequest,
  DiscardRequest,
  ReleaseRequest,
  RepairRequest,
  UndoRequest,
} from "@/lib/model/views/quarantine-actions";
import { db } from "@/lib/platform/store/current";
import { findDestination } from "@/lib/services/quarantine/destination";
import { findStewards } from "@/lib/services/quarantine/guard";
import { repairSpecOf } from "@/lib/services/quarantine/repair-spec";
import { openSight } from "@/lib/services/quarantine/sight";
import { onlyPending, startAction } from "./start";

export async function repairRows(actor: Actor, input: RepairRequest): Promise<ActionView> {
  const sight = await openSight(actor, input);
  if (writtenBy(input).length === 0)
    throw new SluiceError("invalid", "Say what to change, with set, replace or expression.");
  return startAction(
    actor,
    sight,
    input,
    "repair",
    repairSpecOf(sight, { ...input, filter: onlyPending(input.filter, "repaired") }),
  );
}

export async function undoRepairs(actor: Actor, input: UndoRequest): Promise<ActionView> {
  const { action: undoes, asOf } = input;
  const sight = await openSight(actor, input);
  if (undoes === undefined && !input.filter)
    throw new SluiceError("invalid", "Name the repair to undo in `action`, or the rows to restore in `filter`.");
  const where = { id: Math.min(undoes ?? 0, 2 ** 31 - 1), datasetId: sight.dataset.id, kind: "repair" };
  if (undoes !== undefined && (await db().prisma.quarantineAction.count({ where })) === 0)
    throw new SluiceError("not_found", `${sight.dataset.name} has no repair ${undoes}.`);
  const filter = onlyPending({ action: undoes, repaired: true, ...input.filter }, "restored");
  return startAction(actor, sight, input, "undo", { filter, undoes, seenAt: asOf });
}

export async function releaseRows(actor: Actor, input: ReleaseRequest): Promise<ActionView> {
  const sight = await openSight(actor, input);
  const destination = await findDestination(sight.dataset.id);
  if (destination.how === "none") throw new SluiceError("conflict", destination.because);
  return startAction(
    actor,
    sight,
    input,
    "release",
    { filter: onlyPending(input.filter, "released") },
    async ({ prisma, now }) => {
      const id = `${new Date(now).toISOString().replace(/[-:.]/g, "")}-${randomBytes(3).toString("hex")}`;
      await prisma.quarantineBatch.create({
        data: {
          id,
          datasetId: sight.dataset.id,
          stage: "sealing",
          at: now,
          by: actor.name,
          contract: destination.version,
        },
      });
      return id;
    },
  );
}

export async function discardRows(actor: Actor, input: DiscardRequest): Promise<ActionView> {
  const sight = await openSight(actor, input);
  return startAction(actor, sight, input, "discard", {
    filter: onlyPending(input.filter, "discarded"),
    note: input.reason,
  });
}

export async function assignRows(actor: Actor, input: AssignRequest): Promise<ActionView> {
  const sight = await openSight(actor, input);
  const assignee = input.assignee?.toLowerCase() ?? null;
  if (assignee !== null && !(await findStewards(sight.dataset.owner)).some(({ email }) => email === assignee))
    throw new SluiceError("invalid", `${assignee} is no user who may see these rows.`);
  return startAction(actor, sight, input, "assign", { filter: onlyPending(input.filter, "assigned"), assignee });
}

export async function commentOnRows(actor: Actor, input: CommentRequest): Promise<ActionView> {
  return startAction(actor, await openSight(actor, input), input, "comment", {
    filter: input.filter,
    note: input.text,
  });
}
