import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { SentMark } from "@/lib/model/marks";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseIn } from "@/lib/services/authorise";

/** Of two that follow the same mark the first stands, since its rows may have been published. */
export async function recordMark(actor: Actor, input: SentMark): Promise<Done> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const { dataset: name, key, value, turn } = input;
  await transact(async ({ prisma }) => {
    const alias = await prisma.alias.findUnique({ where: { environment_name: { environment, name } } });
    if (!alias) throw new SluiceError("invalid", `There is no dataset named ${name}. Send its run first.`);
    const own = { datasetId: alias.datasetId, key };
    const where = { datasetId_key: own };
    if (((await prisma.mark.findUnique({ where }))?.turn ?? 0) < turn)
      await prisma.mark.upsert({ where, create: { ...own, value, turn }, update: { value, turn } });
  });
  return DONE;
}
