import { resolve } from "node:path";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { Environment, Label } from "@/lib/model/fields";
import type { BatchView } from "@/lib/model/views/quarantine-actions";
import { readContractFile } from "@/lib/platform/contract-file";
import { tidyUpOnSignals } from "./check/ending";
import { type LimitOptions, limitsOf } from "./check/limits";
import { connect } from "./client/connect";
import { describePulled, findWaiting, pullBatch, targetOf } from "./quarantine/pull";

interface PullOptions extends LimitOptions {
  out?: string;
  reason?: string;
  table?: string;
  environment?: string;
  json?: boolean;
}

export async function quarantinePull(path: string, options: PullOptions): Promise<void> {
  const { contract } = readContractFile(path, options.table);
  const out = parseOrExplain(Label.optional(), options.out, "--out");
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const pulling = {
    path,
    contract,
    environment,
    limits: limitsOf(options),
    out: out && resolve(out),
    reason: options.reason,
  };
  const target = targetOf(pulling);
  if (!target) throw new SluiceError("invalid", `${path} has no target. Name a folder for the batches with --out.`);
  tidyUpOnSignals();
  const server = await connect();
  const batches: BatchView[] = [];
  for (const { id } of await findWaiting(server, pulling)) {
    const batch = await pullBatch(server, pulling, id, target);
    if (!batch) continue;
    batches.push(batch);
    if (!options.json) console.log(describePulled(batch));
  }
  if (options.json) console.log(JSON.stringify({ target, batches }, null, 2));
  else if (batches.length === 0) console.log(`No batch of ${contract.dataset} is waiting.`);
}
