import { statSync } from "node:fs";
import { SluiceError } from "@/lib/model/errors";
import { readSettings } from "@/lib/platform/settings";
import { restoreBackup } from "@/lib/services/backup/restore";
import { describeContent, warnOfUnopened } from "./backup/describe";
import { checkSettings } from "./server/check-settings";
import { explainStoreFailure } from "./server/store-failure";
import { plain, printProgress } from "./terminal";

export async function restore(file: string, options: { replace?: boolean }): Promise<void> {
  // It is read twice: first to see that it is whole.
  if (!statSync(file).isFile()) throw new SluiceError("invalid", `${file} is not a file.`);
  const settings = readSettings();
  // Secrets must not be sealed under a key that the server would refuse.
  checkSettings(settings, "127.0.0.1");
  const place = settings.databaseUrl ? "PostgreSQL" : settings.dataDir;
  printProgress(`Restoring into ${place}…`);
  const survey = await restoreBackup(settings, file, options).catch((error: NodeJS.ErrnoException) => {
    throw error.syscall ? error : explainStoreFailure(error, settings);
  });
  warnOfUnopened(survey);
  console.log(plain(`Restored ${describeContent(survey)} into ${place}. Start it with \`sluice serve\`.`));
}
