import { parseRunRecords } from "@/lib/importers/run-records";
import type { Actor } from "@/lib/model/actor";
import { DONE, type Done, type InEnvironment } from "@/lib/model/views/common";
import { contractVersion } from "@/lib/platform/contract-version";
import { sampleContracts, sampleDefinition, sampleRuns } from "@/lib/sample/generate";
import { ORDERS_CONTRACT, underOrdersContract } from "@/lib/sample/orders";
import { authoriseIn } from "@/lib/services/authorise";
import { recordContract } from "@/lib/services/contracts/record";
import { isListed, readCatalog } from "@/lib/services/datasets/catalog";
import { addSampleDiffs } from "@/lib/services/diffs/sample";
import { addSampleIncidents } from "@/lib/services/incidents/sample";
import { recordInput } from "@/lib/services/ingest/record";
import { sliceInput } from "@/lib/services/ingest/slices";
import { addSampleVerdicts } from "@/lib/services/monitors/sample";
import { addSampleProfiles } from "@/lib/services/profiles/sample";
import { addSamplePromotions } from "@/lib/services/promotions/sample";
import { addSampleQueue } from "@/lib/services/quarantine/sample";
import { saveSampleContract } from "./files";
import { removeSample } from "./remove";

export async function hasSample(actor: Actor, input: InEnvironment): Promise<boolean> {
  const { entries } = await readCatalog(authoriseIn(actor, "viewer", input.environment));
  return entries.some((entry) => entry.sample && isListed(entry));
}

/** Sends the sample through the same door as real data. It ends at the present, so an earlier copy is replaced. */
export async function loadSample(actor: Actor, input: InEnvironment): Promise<Done> {
  const environment = authoriseIn(actor, "editor", input.environment);
  if (await hasSample(actor, input)) await removeSample(actor, input);
  const now = Date.now();
  // Before the rows, which would otherwise arrive masked.
  const invoices = sampleContracts(now).map((contract) => ({ name: "invoices", ...contract }));
  for (const { name, text, at } of [...invoices, { name: "orders", text: ORDERS_CONTRACT, at: invoices[0]?.at }]) {
    const file = await saveSampleContract(environment, name, text);
    await recordContract({ ...actor, name: "sample data" }, { text, at, file, environment }, true);
  }
  const runs = sampleRuns(now, contractVersion).map((run) =>
    underOrdersContract(run, contractVersion(ORDERS_CONTRACT)),
  );
  const parsed = parseRunRecords(runs);
  parsed.batches[0]?.definitions.push(sampleDefinition(now));
  await recordInput(actor, sliceInput(parsed), { environment, sample: true });
  for (const add of [
    addSampleProfiles,
    addSampleVerdicts,
    addSampleQueue,
    addSampleIncidents,
    addSamplePromotions,
    addSampleDiffs,
  ])
    await add({ actor, environment, now });
  return DONE;
}
