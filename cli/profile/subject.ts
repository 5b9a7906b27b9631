// What is profiled, and what may be sent of it.
import { dirname, resolve } from "node:path";
import type { LimitOptions } from "@/cli/check/limits";
import { namingOptions, type ReadingOptions, sourceFrom } from "@/cli/reading";
import { chooseDelivery } from "@/lib/engine/agenda";
import type { Unread } from "@/lib/engine/draft/infer";
import { findFiles, noFiles } from "@/lib/engine/files/find";
import { profileDelivery, profileFiles, type Reading } from "@/lib/engine/profile/alone";
import { sourceOf } from "@/lib/engine/source";
import { newStamp } from "@/lib/engine/stamp";
import type { Letter } from "@/lib/jobs/check/outbox";
import type { Contract } from "@/lib/model/contract/schema";
import { parseOrExplain } from "@/lib/model/errors";
import { DatasetName, Label } from "@/lib/model/fields";
import { maskProfile } from "@/lib/model/profile/mask";
import type { SentProfile } from "@/lib/model/profile/schema";
import { isoTime } from "@/lib/model/time";
import { readContractFile } from "@/lib/platform/contract-file";

export interface ProfileOptions extends LimitOptions, ReadingOptions {
  segment?: string;
  json?: boolean;
  suggest?: boolean;
  input?: string;
  delivery?: string;
  report: boolean;
  dataset?: string;
  environment?: string;
}

export interface Made {
  reading: Reading;
  contract?: Contract;
  letter?: Letter & { profile: SentProfile };
}

type Settings = Pick<Unread, "limits" | "onProgress">;

export async function profileByContract(path: string, options: ProfileOptions, settings: Settings): Promise<Made> {
  const { contract: written, text, table } = readContractFile(path, options.table, options.input);
  const contract = { ...written, profile: { segment: options.segment ?? written.profile?.segment } };
  const given = parseOrExplain(Label.optional(), options.input, "--input");
  const request = {
    contract,
    base: dirname(resolve(path)),
    input: given && resolve(given),
    delivery: parseOrExplain(Label.max(150).optional(), options.delivery, "--delivery"),
  };
  const source = sourceOf(request);
  const found = findFiles(source, request.base);
  if (found.length === 0) throw noFiles(source, request.base);
  const { name, files } = chooseDelivery(request, found);
  const reading = await profileDelivery({ contract, source, files, delivery: name }, settings);
  return { reading, contract, letter: { profile: reading.profile, contract: { text, table, file: resolve(path) } } };
}

/** No contract clears any of its columns, so only counts can be sent. */
export async function profileByPath(path: string, options: ProfileOptions, settings: Settings): Promise<Made> {
  const dataset = parseOrExplain(DatasetName.optional(), options.dataset, "--dataset");
  const source = sourceFrom(path, options);
  const files = findFiles(source, ".");
  if (files.length === 0) throw noFiles(source, ".");
  const reading = await profileFiles({ source, files, ...settings }, options.segment).catch(namingOptions);
  if (!dataset) return { reading };
  const { id, at } = newStamp();
  return { reading, letter: { profile: { dataset, id, at: isoTime(at), ...maskProfile(reading.profile, new Set()) } } };
}
