import { resolve } from "node:path";
import { rulesOf } from "@/lib/model/contract/rules";
import { modeOf } from "@/lib/model/contract/schema";
import { isTable } from "@/lib/model/contract/source";
import { SluiceError } from "@/lib/model/errors";
import { checkDelivery } from "./check-delivery";
import { findFiles, noFiles } from "./files/find";
import { withTarget } from "./files/target";
import { loadIntoOut, loadIntoTarget } from "./load";
import { othersOf } from "./others";
import type { CheckRequest, Feed } from "./request";
import { sourceOf } from "./source";

function feedOf(request: CheckRequest): Feed {
  const { contract, version, base } = request;
  const source = sourceOf(request);
  const files = findFiles(source, base);
  if (files.length === 0) throw noFiles(source, base);
  const rules = rulesOf(contract);
  return {
    contract,
    version,
    source,
    files,
    rules,
    ...othersOf(request, rules),
    mode: modeOf(contract),
    now: Date.now(),
  };
}

async function audit(request: CheckRequest, feed: Feed): Promise<void> {
  if (request.out) {
    throw new SluiceError(
      "invalid",
      "An audit removes nothing, so it has no rows for --out. Set mode: load in the contract.",
    );
  }
  const subject = { ...feed, delivery: undefined, published: [], isNewest: true };
  await request.onChecked(await checkDelivery(subject, {}, request));
}

/** Runs a contract on its table, or on its files: the deliveries that are new or changed, or else the newest again. */
export async function checkContract(request: CheckRequest): Promise<void> {
  const { contract, base, out, dryRun, onProgress } = request;
  const { source } = contract;
  if (isTable(source) && !request.input)
    return (await import("./warehouse/check/check-table")).checkTable(request, source);
  if (request.partition !== undefined || request.allRows)
    throw new SluiceError(
      "invalid",
      "--partition and --all-rows are for a table on a connection. For files, use --delivery.",
    );
  const feed = feedOf(request);
  if (feed.mode === "audit") return audit(request, feed);
  const target = out || !contract.target?.path ? undefined : resolve(base, contract.target.path);
  const folder = out ?? target;
  if (dryRun || !folder) return loadIntoTarget(request, feed, target, undefined);
  return withTarget(
    folder,
    () => onProgress?.(`Waiting for another load into ${folder}`, undefined),
    (drafts) => (out ? loadIntoOut(request, feed, out, drafts) : loadIntoTarget(request, feed, target, drafts)),
  );
}
