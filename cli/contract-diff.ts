import { diffContracts } from "@/lib/model/contract/diff";
import { counted } from "@/lib/model/format";
import { readContractFile } from "@/lib/platform/contract-file";
import { EXIT } from "./exit";
import { plain, printProgress, styled } from "./terminal";

export function contractDiff(oldPath: string, nextPath: string, options: { json?: boolean; table?: string }): void {
  const old = readContractFile(oldPath, options.table);
  const next = readContractFile(nextPath, options.table);
  const changes = diffContracts(old.contract, next.contract);
  const breaking = changes.filter((change) => change.breaking).length;
  for (const promise of old.unenforced) printProgress(`Not compared: ${promise}`);
  process.exitCode = breaking > 0 ? EXIT.badData : EXIT.ok;
  if (options.json) {
    console.log(JSON.stringify({ breaking: breaking > 0, changes }, null, 2));
    return;
  }
  for (const change of changes)
    console.log(`${change.breaking ? styled("red", "breaking") : "safe    "}  ${plain(change.text)}`);
  console.log(
    changes.length > 0 ? `${counted(changes.length, "change")}, ${breaking || "none"} breaking.` : "No changes.",
  );
}
