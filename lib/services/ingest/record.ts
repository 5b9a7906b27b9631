import type { Actor } from "@/lib/model/actor";
import type { Batch } from "@/lib/model/report";
import type { ImportAccount } from "@/lib/model/views/imports";
import { giveWay } from "@/lib/platform/pace";
import { db } from "@/lib/platform/store/current";
import { authoriseIn } from "@/lib/services/authorise";
import { changeDatasets } from "@/lib/services/health/refresh";
import { inheritWork } from "@/lib/services/quarantine/blocks/inherit";
import { accountOf } from "./account";
import { newRunsOf } from "./conflicts";
import { Tally } from "./intake";
import type { Summary } from "./slices";
import { storeSlice } from "./store-slice";

export interface SlicedInput {
  summary: Summary;
  /** Read twice, so that a large input need not be held in memory. */
  slices: Iterable<Batch> | AsyncIterable<Batch>;
}

interface Destination {
  environment?: string;
  sample?: boolean;
}

/**
 * Stores parsed input. Whatever could refuse it is checked before the first write. If the server stops halfway,
 * each slice stored is whole, and sending the input again completes it.
 */
export async function recordInput(
  actor: Actor,
  { summary, slices }: SlicedInput,
  destination: Destination,
): Promise<ImportAccount> {
  const environmentOf = (slice: Batch): string =>
    authoriseIn(actor, "ingest", slice.environment ?? destination.environment);
  const environments = new Set<string>();
  if (summary.slices > 1 && summary.canConflict) {
    for await (const slice of slices) {
      await newRunsOf(db(), environmentOf(slice), slice);
      await giveWay();
    }
  }
  const tally = new Tally();
  for await (const slice of slices) {
    const environment = environmentOf(slice);
    if (environments.size > 0) await giveWay();
    environments.add(environment);
    await changeDatasets((changes) =>
      storeSlice({ ...changes, actor, environment, sample: destination.sample ?? false, tally, ids: new Map() }, slice),
    );
  }
  if (tally.quarantinedRows > 0) await inheritWork({ wholeRunsOnly: true });
  return accountOf(summary, tally, [...environments]);
}
