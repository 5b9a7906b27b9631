// An approved version is worked out from the version that ran last, and is never stored. So it follows any other
// change to the file, and it cannot be mistaken for a contract that has run.
import { win32 } from "node:path";
import { createTwoFilesPatch, diffLines, FILE_HEADERS_ONLY } from "diff";
import { editAction } from "@/lib/model/promotion/edit-contract";
import type { EditedContract } from "@/lib/model/views/promotions";
import { contractVersion } from "@/lib/platform/contract-version";
import { db } from "@/lib/platform/store/current";
import { findEntries } from "@/lib/services/contracts/find";
import { remember } from "@/lib/services/revision";
import type { FoundPromotion } from "./find";

const CONTEXT_LINES = 3;

function diffOf(file: string, before: string, after: string): string {
  if (before === after) return "";
  // The file may begin with a byte order mark that the server never saw, so its first line is kept out.
  const [head] = diffLines(before, after);
  const context = Math.max(1, Math.min(CONTEXT_LINES, (head?.count ?? 0) - 1));
  const options = { context, headerOptions: FILE_HEADERS_ONLY };
  // A label also ends the name with a tab, which `patch` needs when the name has spaces.
  const label = (text: string): string => `(version ${contractVersion(text)})`;
  return createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, label(before), label(after), options);
}

/** The current contract with these promotions of one dataset written into it. Takes them newest first. */
export async function editContract(promotions: FoundPromotion[]): Promise<EditedContract | null> {
  const [newest] = promotions;
  const [entry] = newest ? await findEntries(db(), newest.datasetId, 1) : [];
  if (!newest || !entry) return null;
  const { datasetId, name } = newest;
  const { version: baseVersion } = entry;
  const path = (await db().prisma.contractFile.findUnique({ where: { datasetId } }))?.path;
  // Windows' rules take either slash, and the contract may have run on any machine.
  const file = path ? win32.basename(path) : `${name.replace(/.*\./, "").replace(/\W/g, "_")}.yml`;
  return remember(`edit ${datasetId} ${promotions.map(({ id }) => id)}`, `${baseVersion} ${file}`, async () => {
    const where = { datasetId_version: { datasetId, version: baseVersion } };
    const base = await db().prisma.contract.findUniqueOrThrow({ where });
    let { text } = base;
    const byHand: string[] = [];
    for (const { checkName, action } of promotions.toReversed()) {
      const edited = editAction(text, base.table || undefined, checkName, action);
      if ("text" in edited) text = edited.text;
      else byHand.push(`Give ${checkName} the action ${action} by hand: ${edited.refusal}.`);
    }
    return { baseVersion, version: contractVersion(text), file, text, diff: diffOf(file, base.text, text), byHand };
  });
}
