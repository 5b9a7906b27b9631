import { isAbsolute } from "node:path";
import { SluiceError } from "@/lib/model/errors";
import { type Db, db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";

/** The file that an editor has registered, or else where the contract was when it last ran, on whichever machine. */
export async function findContractFile(db: Db, datasetId: number): Promise<string | undefined> {
  const registered = await db.prisma.schedule.findFirst({ where: { datasetId, version: { not: null } } });
  const path = registered?.file ?? (await db.prisma.contractFile.findUnique({ where: { datasetId } }))?.path;
  return path && isAbsolute(path) ? path : undefined;
}

/** The newest statement wins. */
export async function noteContractFile(environment: string, name: string, path: string, at: number): Promise<void> {
  const alias = await db().prisma.alias.findUnique({ where: { environment_name: { environment, name } } });
  if (!alias) throw new SluiceError("conflict", `${name} was deleted while its contract was being recorded.`);
  const where = { datasetId: alias.datasetId };
  const stored = await db().prisma.contractFile.findUnique({ where });
  if (stored && (stored.path === path || stored.at > at)) return;
  await transact((tx) =>
    tx.prisma.contractFile.upsert({ where, create: { ...where, path, at }, update: { path, at } }),
  );
}
