import { dirname, resolve } from "node:path";
import { selectAccepted, stagingTableOf } from "@/lib/engine/warehouse/check/accepted";
import { afterPublishing, markKeyOf, markOf, progressIn } from "@/lib/engine/warehouse/check/progress";
import { marksFileOf } from "@/lib/jobs/check/check-file";
import { Marks } from "@/lib/jobs/check/marks";
import { parseOrExplain, SluiceError } from "@/lib/model/errors";
import { Environment, Label } from "@/lib/model/fields";
import type { Mark } from "@/lib/model/marks";
import { readContractFile } from "@/lib/platform/contract-file";
import { type LimitOptions, limitsOf } from "./check/limits";
import { askServerForMark, sendMark } from "./check/marks";
import { findConnection } from "./client/connections";

interface SqlOptions extends LimitOptions {
  partition?: string;
  published?: boolean;
  unpublished?: boolean;
  environment?: string;
}

export async function printSql(path: string, options: SqlOptions): Promise<void> {
  const { contract } = readContractFile(path, undefined, undefined);
  const { dataset } = contract;
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const marks = new Marks(marksFileOf(path, dataset, environment), askServerForMark(contract, environment));

  async function move(mark: Mark): Promise<void> {
    const next = marks.following(mark);
    await sendMark({ ...next, dataset, environment });
    marks.keep(next);
    if ((await marks.find(mark.key)) !== mark.value)
      throw new SluiceError("conflict", "A check of this contract ended at the same moment. Run this command again.");
  }

  if (options.published || options.unpublished) {
    const source = stagingTableOf(contract);
    // Any other load's SELECT depends on nothing that was published, so one script serves them all.
    if (!source.incremental) return;
    const progress = progressIn(await marks.find(markKeyOf(source)));
    if (progress.printed > 0) await move(markOf(source, afterPublishing(progress, Boolean(options.published))));
    return;
  }
  const { select, mark } = await selectAccepted({
    contract,
    base: dirname(resolve(path)),
    limits: limitsOf(options),
    partition: parseOrExplain(Label.max(150).optional(), options.partition, "--partition"),
    findConnection,
    findMark: (key) => marks.find(key),
  });
  if (mark) await move(mark);
  console.log(select);
}
