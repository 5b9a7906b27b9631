import { randomUUID } from "node:crypto";
import { accessSync, constants, createWriteStream, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { moveIntoPlace } from "@/lib/engine/files/target";
import { removeLeftovers } from "@/lib/engine/files/temporary";
import { isSluiceError, SluiceError } from "@/lib/model/errors";
import { readSettings } from "@/lib/platform/settings";
import { readHeader } from "@/lib/services/backup/file";
import { surveyBackup } from "@/lib/services/backup/survey";
import { describeContent, warnOfUnopened } from "./backup/describe";
import { download } from "./client/call";
import { connect } from "./client/connect";
import { EXIT } from "./exit";
import type { Server } from "./local-server";
import { explainStoreFailure } from "./server/store-failure";
import { plain, printProgress } from "./terminal";

const DRAFT_PREFIX = ".sluice-backup-";

/** A slip of the keyboard must not cost the store, or any other file. */
async function refuseToOverwrite(file: string): Promise<void> {
  const there = statSync(file, { throwIfNoEntry: false });
  if (!there) return;
  if (!there.isFile()) throw new SluiceError("invalid", `${file} is not a file. Give the name of the file to write.`);
  if (there.size > 0 && !(await readHeader(file).catch(() => undefined)))
    throw new SluiceError("conflict", `${file} is there already, and is not a backup. Choose another name.`);
}

function findServer(): Promise<Server | undefined> {
  return connect().catch((error: unknown) => {
    if (!process.env.SLUICE_URL && isSluiceError(error) && error.code === "unavailable") return undefined;
    throw error;
  });
}

async function fetchFrom(server: Server, draft: string): Promise<void> {
  printProgress(`Backing up ${server.url}…`);
  const content = await download(server, { method: "POST", path: "/api/v1/backups", body: {} });
  await pipeline(content, createWriteStream(draft, { flags: "wx", mode: 0o600 })).catch((error) => {
    throw error.code === "ECONNRESET" ? new SluiceError("unavailable", `${server.url} broke off the backup.`) : error;
  });
}

async function readStore(draft: string): Promise<void> {
  const settings = readSettings();
  printProgress(
    `No server runs here. Backing up the store in ${settings.databaseUrl ? "PostgreSQL" : settings.dataDir}…`,
  );
  const { takeBackup } = await import("@/lib/services/backup/take");
  await takeBackup(settings, draft).catch((error: NodeJS.ErrnoException) => {
    throw error.syscall ? error : explainStoreFailure(error, settings);
  });
}

export async function backup(file: string): Promise<void> {
  await refuseToOverwrite(file);
  accessSync(dirname(file), constants.W_OK);
  removeLeftovers(dirname(file), DRAFT_PREFIX);
  const draft = join(dirname(file), `${DRAFT_PREFIX}${process.pid}-${randomUUID()}.partial`);
  process.once("exit", () => rmSync(draft, { force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(EXIT.couldNotTell));
  const server = await findServer();
  await (server ? fetchFrom(server, draft) : readStore(draft));
  const survey = await surveyBackup(draft);
  if (!server && survey.secretKey === null && survey.secrets > 0)
    throw new SluiceError(
      "conflict",
      "The store holds secrets, and no key is here. Set SLUICE_SECRET_KEY as for the server.",
    );
  moveIntoPlace(draft, file);
  warnOfUnopened(survey);
  console.log(plain(`Wrote ${file}: ${describeContent(survey)}. It holds unmasked rows and keys, so keep it private.`));
}
