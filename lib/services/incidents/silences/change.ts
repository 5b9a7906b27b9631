import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { formatTime } from "@/lib/model/format";
import { describeSilence } from "@/lib/model/incidents/silences";
import { sameTeam } from "@/lib/model/names";
import { HOUR } from "@/lib/model/time";
import type { ById } from "@/lib/model/views/access";
import { DONE, type Done } from "@/lib/model/views/common";
import type { NewSilence, SilenceView } from "@/lib/model/views/incidents";
import { sql } from "@/lib/platform/store/statement";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { audit } from "@/lib/services/audit";
import { authorise, authoriseIn } from "@/lib/services/authorise";
import { readCatalog } from "@/lib/services/datasets/catalog";
import { loadDataset } from "@/lib/services/datasets/load";
import { silenceView } from "./find";

async function decideAgain(tx: Transaction, environment: string): Promise<void> {
  await tx.execute(sql`
    UPDATE "Incident" SET "dueAt" = ${tx.now} WHERE environment = ${environment} AND "resolvedAt" IS NULL`);
}

/** A silence with a slip of the pen in it would silence nothing, and nobody would know until the page came. */
async function refuseUnmatched(environment: string, prefix: string | null, team: string | undefined): Promise<void> {
  const { datasets } = await readCatalog(environment);
  if (prefix !== null && !datasets.some(({ name }) => name.startsWith(prefix)))
    throw new SluiceError("invalid", `dataset: no dataset's name in ${environment} starts with "${prefix}".`);
  if (team !== undefined && !datasets.some(({ owner }) => sameTeam(owner ?? "", team)))
    throw new SluiceError("invalid", `team: ${team} owns no dataset in ${environment}.`);
}

export async function addSilence(actor: Actor, input: NewSilence): Promise<SilenceView> {
  const environment = authoriseIn(actor, "editor", input.environment);
  const { dataset: name, team, check, hours, reason } = input;
  if (name === undefined && team === undefined)
    throw new SluiceError("invalid", "Name a dataset or a team to silence.");
  const prefix = name?.endsWith("*") ? name.slice(0, -1) : null;
  await refuseUnmatched(environment, prefix, team);
  return transact(async (tx) => {
    const dataset = name && prefix === null ? await loadDataset(tx, actor, "editor", { environment, name }) : undefined;
    if (check && !(await tx.prisma.check.findFirst({ where: { datasetId: dataset?.id, name: check } })))
      throw new SluiceError("invalid", `check: ${dataset?.name ?? "Sluice"} has no check named "${check}".`);
    const until = tx.now + Math.round(hours * HOUR);
    const made = { reason, until, createdBy: actor.name, createdAt: tx.now };
    const silence = await tx.prisma.silence.create({
      data: { environment, datasetId: dataset?.id, prefix, team, check, ...made },
    });
    const view = silenceView({ ...silence, dataset: dataset?.name ?? null }, tx.now);
    await decideAgain(tx, environment);
    const detail = `${describeSilence(view)} in ${environment}, until ${formatTime(until)}`;
    await audit(tx, actor, "silence.add", `silence ${silence.id}`, detail);
    return view;
  });
}

/** What it held back is sent, if it still fails. */
export function endSilence(actor: Actor, { id }: ById): Promise<Done> {
  authorise(actor, "editor");
  return transact(async (tx) => {
    const silence = await tx.prisma.silence.findUnique({ where: { id } });
    if (!silence) throw new SluiceError("not_found", `There is no silence ${id}.`);
    authoriseIn(actor, "editor", silence.environment);
    if (silence.until <= tx.now) return DONE;
    await tx.prisma.silence.update({ where: { id }, data: { until: tx.now } });
    await decideAgain(tx, silence.environment);
    await audit(tx, actor, "silence.end", `silence ${id}`);
    return DONE;
  });
}
