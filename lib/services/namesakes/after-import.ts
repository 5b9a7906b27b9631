import { type Actor, may } from "@/lib/model/actor";
import { counted } from "@/lib/model/format";
import type { ImportInput } from "@/lib/model/views/imports";
import type { FileAccount, SuggestedMerge } from "@/lib/model/views/namesakes";
import { db } from "@/lib/platform/store/current";
import { sql } from "@/lib/platform/store/statement";
import { importFile } from "@/lib/services/imports/receive";
import { findMerges } from "./find";

const MOST_LISTED = 10;

/** Imports a file, and suggests merges for the datasets that it added. */
export async function importAndSuggest(actor: Actor, input: ImportInput, request: Request): Promise<FileAccount> {
  const [newest] = await db().query<{ id: number }>(sql`SELECT id FROM "Dataset" ORDER BY id DESC LIMIT 1`);
  const account = await importFile(actor, input, request);
  const addedDatasets = account.lines.some(({ what, added }) => what === "datasets" && added > 0);
  let found: SuggestedMerge[] = [];
  for (const environment of addedDatasets ? account.environments : []) {
    found = found.concat(await findMerges(environment, (id) => id > (newest?.id ?? 0)));
  }
  // A token that may only send results is not told other datasets' names.
  const merges = may(actor, "viewer") ? found.slice(0, MOST_LISTED) : [];
  const unlisted = counted(found.length - merges.length, `${merges.length > 0 ? "more " : ""}suggested merge`);
  const notes = found.length > merges.length ? [`See ${unlisted} on the Datasets page.`] : [];
  return { ...account, notes: [...account.notes, ...notes], merges };
}
