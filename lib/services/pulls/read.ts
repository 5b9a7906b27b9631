import type { Actor } from "@/lib/model/actor";
import { groupBy } from "@/lib/model/collections";
import { PULL_SPECS, type PullKind, pullsLink } from "@/lib/model/pulls";
import { isoTime, isoTimeOrNull } from "@/lib/model/time";
import type { InEnvironment, Page } from "@/lib/model/views/common";
import type { FailingPull, PullsOf, PullView } from "@/lib/model/views/pulls";
import type { Pull } from "@/lib/platform/generated/sqlite/client";
import { type Db, db } from "@/lib/platform/store/current";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { authoriseIn } from "@/lib/services/authorise";
import type { Use } from "@/lib/services/connections/uses";

export function leaseOf({ id }: Pick<Pull, "id">): string {
  return `pull ${id}`;
}

export function labelOf({ kind }: Pick<Pull, "kind">): string {
  return PULL_SPECS[kind as PullKind].label;
}

function stateOf({ dueAt, paused, error }: Pull, isLeased: boolean): PullView["state"] {
  if (dueAt !== null && isLeased) return "pulling";
  if (dueAt !== null && dueAt <= Date.now()) return "queued";
  if (paused) return "paused";
  return error === null ? "working" : "failing";
}

export async function viewsOf(pulls: Pull[]): Promise<PullView[]> {
  const leases = await db().prisma.lease.findMany({
    where: { name: { in: pulls.map(leaseOf) }, until: { gt: Date.now() } },
  });
  return pulls.map((pull) => {
    const { id, connection, environment, source, everyMinutes, overlapHours, team, paused, error } = pull;
    return {
      ...{ id, connection, environment, source, everyMinutes, overlapHours, team, paused, error },
      kind: pull.kind as PullKind,
      only: JSON.parse(pull.only),
      state: stateOf(
        pull,
        leases.some(({ name }) => name === leaseOf(pull)),
      ),
      startAt: isoTime(pull.startAt),
      position: isoTimeOrNull(pull.position),
      dueAt: isoTimeOrNull(pull.dueAt),
      workedAt: isoTimeOrNull(pull.workedAt),
      brought: JSON.parse(pull.brought ?? "null"),
      failingSince: isoTimeOrNull(pull.failingSince),
    };
  });
}

export async function listPulls(actor: Actor, { name }: PullsOf): Promise<Page<PullView>> {
  authoriseAdmin(actor);
  const pulls = await db().prisma.pull.findMany({ where: { connection: name }, orderBy: { id: "asc" } });
  return { items: await viewsOf(pulls), next: null };
}

/** Every viewer may know, since what the pages show is getting old. The cause may name hosts, and is for admins. */
export async function listFailingPulls(actor: Actor, input: InEnvironment): Promise<Page<FailingPull>> {
  const environment = authoriseIn(actor, "viewer", input.environment);
  const where = { environment, paused: false, failingSince: { not: null } };
  const pulls = await db().prisma.pull.findMany({ where, orderBy: { failingSince: "asc" } });
  const items = pulls.map(({ connection, kind, workedAt, failingSince }) => ({
    connection,
    kind: kind as PullKind,
    workedAt: isoTimeOrNull(workedAt),
    failingSince: isoTime(failingSince ?? 0),
  }));
  return { items, next: null };
}

export async function findPullUses({ prisma }: Db): Promise<Use[]> {
  const pulls = await prisma.pull.findMany({ distinct: ["connection", "kind"], orderBy: { id: "asc" } });
  return Array.from(
    groupBy(pulls, ({ connection }) => connection),
    ([connection, own]) => ({
      connection,
      by: "Pulls",
      what: own.map(labelOf).join(", "),
      href: pullsLink(connection),
    }),
  );
}
