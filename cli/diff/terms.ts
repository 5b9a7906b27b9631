// What a contract or the server says of the tables: their dataset, key, time zone and masks.
import { call } from "@/cli/client/call";
import type { Server } from "@/cli/local-server";
import { printProgress } from "@/cli/terminal";
import { termsOfContract } from "@/lib/model/diff/terms";
import { isSluiceError } from "@/lib/model/errors";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import type { DiffTerms } from "@/lib/model/views/diffs";

const ANSWER_MS = 30_000;

export interface Wanted {
  contract?: string;
  /** In a contract that has several. */
  table?: string;
  dataset?: string;
  environment?: string;
  /** The sides' tables, B's first. */
  tables: string[];
}

async function ask(
  server: Server,
  name: string,
  { environment, dataset, contract }: Wanted,
): Promise<DiffTerms | undefined> {
  const path = withQuery(datasetApiPath(name, "/diff-terms"), { environment });
  try {
    return await call<DiffTerms>(server, { method: "GET", path, signal: AbortSignal.timeout(ANSWER_MS) });
  } catch (error) {
    if (!isSluiceError(error)) throw error;
    if (name === dataset && !contract)
      printProgress(`Every value is masked, as the dataset's contract was not read. ${error.message}`);
    return undefined;
  }
}

async function readTerms(file: string, table: string | undefined): Promise<DiffTerms> {
  const { readContractFile } = await import("@/lib/platform/contract-file");
  return termsOfContract(readContractFile(file, table).contract);
}

/** One contract clears columns, and a mask of any dataset that is involved holds. */
export async function findTerms(server: Server | undefined, wanted: Wanted): Promise<Partial<DiffTerms>> {
  const own = wanted.contract === undefined ? undefined : await readTerms(wanted.contract, wanted.table);
  const dataset = wanted.dataset ?? own?.dataset;
  const names = [...new Set([...(dataset ? [dataset] : []), ...wanted.tables])];
  const known = server ? await Promise.all(names.map((name) => ask(server, name, wanted))) : [];
  const chosen = own ?? (dataset ? known[0] : known.find(Boolean));
  return { ...chosen, dataset, masked: [own, ...known].flatMap((terms) => terms?.masked ?? []) };
}
