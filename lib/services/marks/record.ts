import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import type { SentMark } from "@/lib/model/marks";
import { DONE, type Done } from "@/lib/model/views/common";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseIn } from "@/lib/services/authorise";

/** The newest statement wins. */
export async function recordMark(actor: Actor, input: SentMark): Promise<Done> {
  const environment = authoriseIn(actor, "ingest", input.environment);
  const { dataset: name, key, value, at } = input;
  await transact(async ({ prisma }) => {
    const alias = await prisma.alias.findUnique({ where: { environment_name: { environment, name } } });
    if (!alias) throw new SluiceError("invalid", `There is no dataset named ${name}. Send its run first.`);
    const own = { datasetId: alias.datasetId, key };
    const where = { datasetId_key: own };
    if (((await prisma.mark.findUnique({ where }))?.at ?? 0) <= at)
      await prisma.mark.upsert({ where, create: { ...own, value, at }, update: { value, at } });
  });
  return DONE;
}
