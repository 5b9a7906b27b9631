import { dirname, resolve } from "node:path";
import { selectAccepted } from "@/lib/engine/warehouse/check/accepted";
import { marksFileOf } from "@/lib/jobs/check/check-file";
import { findMark } from "@/lib/jobs/check/marks";
import { parseOrExplain } from "@/lib/model/errors";
import { Environment, Label } from "@/lib/model/fields";
import { readContractFile } from "@/lib/platform/contract-file";
import { type LimitOptions, limitsOf } from "./check/limits";
import { askServerForMark } from "./check/marks";
import { findConnection } from "./client/connections";

interface SqlOptions extends LimitOptions {
  partition?: string;
  environment?: string;
}

export async function printSql(path: string, options: SqlOptions): Promise<void> {
  const { contract } = readContractFile(path, undefined, undefined);
  const { dataset } = contract;
  const environment = parseOrExplain(Environment.optional(), options.environment, "--environment");
  const select = await selectAccepted({
    contract,
    base: dirname(resolve(path)),
    limits: limitsOf(options),
    partition: parseOrExplain(Label.max(150).optional(), options.partition, "--partition"),
    findConnection,
    findMark: (key) => findMark(marksFileOf(path, dataset, environment), key, askServerForMark(contract, environment)),
  });
  console.log(select);
}
