import type { Actor } from "@/lib/model/actor";
import type { ParsedContract } from "@/lib/model/contract/parse";
import { SluiceError } from "@/lib/model/errors";
import { isoTime } from "@/lib/model/time";
import type { ContractQuery, ContractView } from "@/lib/model/views/contract";
import { db } from "@/lib/platform/store/current";
import { loadDataset } from "@/lib/services/datasets/load";
import { findEntries } from "./find";

/** The named version, or else the current one. */
export async function readContract(actor: Actor, input: ContractQuery): Promise<ContractView> {
  const dataset = await loadDataset(db(), actor, "viewer", input);
  const entries = await findEntries(db(), dataset.id);
  const position = input.version === undefined ? 0 : entries.findIndex(({ version }) => version === input.version);
  const entry = entries[position];
  if (!entry) {
    const which = input.version === undefined ? "" : ` with the version "${input.version}"`;
    throw new SluiceError("not_found", `${dataset.name} has no contract${which}.`);
  }
  const { version, at, sentBy } = entry;
  const { text, parsed } = await db().prisma.contract.findUniqueOrThrow({
    where: { datasetId_version: { datasetId: dataset.id, version } },
  });
  const { unenforced }: ParsedContract = JSON.parse(parsed);
  const number = entries.length - position;
  return { dataset: dataset.name, number, version, at: isoTime(at), sentBy, current: position === 0, text, unenforced };
}
