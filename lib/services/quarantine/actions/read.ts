import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { Actions, ActionsQuery, ActionView, OneAction } from "@/lib/model/views/quarantine-actions";
import { db } from "@/lib/platform/store/current";
import { authorise } from "@/lib/services/authorise";
import { openSight, openSightById } from "@/lib/services/quarantine/sight";
import { waitFor } from "./start";
import { viewActions } from "./view";

export async function readAction(actor: Actor, { id, wait }: OneAction): Promise<ActionView> {
  authorise(actor, "viewer");
  const action = id < 2 ** 31 && (await db().prisma.quarantineAction.findUnique({ where: { id } }));
  if (!action) throw new SluiceError("not_found", `There is no action ${id}.`);
  const sight = await openSightById(actor, action.datasetId);
  return (await viewActions(sight, [action.endedAt === null ? await waitFor(action, wait) : action]))[0] as ActionView;
}

/** Newest first. */
export async function listActions(actor: Actor, input: ActionsQuery): Promise<Actions> {
  const { cursor = Infinity, limit } = input;
  const sight = await openSight(actor, input);
  const where = { datasetId: sight.dataset.id, id: { lt: Math.min(cursor, 2 ** 31 - 1) } };
  const actions = await db().prisma.quarantineAction.findMany({ where, orderBy: { id: "desc" }, take: limit + 1 });
  return {
    items: await viewActions(sight, actions.slice(0, limit)),
    next: actions.length > limit ? String(actions[limit - 1]?.id) : null,
  };
}
