import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Outbox } from "@/lib/jobs/check/outbox";
import { SluiceError } from "@/lib/model/errors";
import { counted } from "@/lib/model/format";
import { startProgress } from "./check/progress";
import { sendOutbox } from "./check/report";
import { connect } from "./client/connect";
import { EXIT } from "./exit";

export async function resend(given: string): Promise<void> {
  const folder = resolve(given);
  if (!existsSync(folder)) throw new SluiceError("not_found", `${given}: There is no such folder.`);
  const outbox = new Outbox(folder);
  const kept = outbox.waiting().length + outbox.refused().length;
  if (kept === 0) return console.log(`${given} holds no reports.`);
  const server = await connect();
  const environment = outbox.keptFor();
  const refusals = await sendOutbox(server, outbox, environment, startProgress(), { refusedToo: true });
  console.log(`Sent ${kept - refusals} of ${counted(kept, "report")} to ${server.url}.`);
  process.exitCode = refusals > 0 ? EXIT.couldNotTell : EXIT.ok;
}
