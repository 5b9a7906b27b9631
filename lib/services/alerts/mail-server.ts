import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { isLoopback } from "@/lib/model/hosts";
import type { AlertSettingsView, MailServer, MailServerInput } from "@/lib/model/views/channels";
import type { AlertSettings } from "@/lib/platform/generated/sqlite/client";
import { seal } from "@/lib/platform/sealing";
import { transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { resumeChannels } from "./outbox/resume";
import { loadAlertSettings, settingsView, storeAlertSettings } from "./settings";

const USUAL_PORTS = { starttls: 587, tls: 465, none: 25 };

function sealedPassword(server: MailServer, typed: string | undefined, stored: AlertSettings): string | null {
  if (server.user === null) {
    if (typed) throw new SluiceError("invalid", "A password needs a user name.");
    return null;
  }
  if (server.security === "none" && !isLoopback(server.host)) {
    throw new SluiceError(
      "invalid",
      "Without TLS the password would cross the network as plain text. Choose STARTTLS or TLS.",
    );
  }
  if (typed) return seal(typed);
  const before = settingsView(stored).mailServer;
  if (!before || !stored.mailPassword) throw new SluiceError("invalid", "A user name needs a password.");
  // Or an admin could read the password by pointing Sluice at a server of their own.
  if ((["host", "port", "security", "user"] as const).some((name) => before[name] !== server[name])) {
    throw new SluiceError(
      "invalid",
      "Enter the password again: it is kept only for the same host, port, security and user.",
    );
  }
  return stored.mailPassword;
}

export async function saveMailServer(actor: Actor, input: MailServerInput): Promise<AlertSettingsView> {
  authoriseAdmin(actor);
  const { host, user = null, security = input.port === USUAL_PORTS.tls ? "tls" : "starttls" } = input;
  if (input.port === USUAL_PORTS.tls && security !== "tls") {
    throw new SluiceError("invalid", "Port 465 expects TLS from the start. Choose TLS, or port 587 for STARTTLS.");
  }
  const server = { host, port: input.port ?? USUAL_PORTS[security], security, user, from: input.from.join() };
  return transact(async (tx) => {
    const mailPassword = sealedPassword(server, input.password, await loadAlertSettings(tx));
    const settings = await storeAlertSettings(tx, { mailServer: JSON.stringify(server), mailPassword });
    const channels = await tx.prisma.channel.findMany({ where: { type: "email" } });
    await resumeChannels(
      tx,
      channels.map(({ id }) => id),
    );
    const detail = `${security}, from ${server.from}${input.password ? ", new password" : ""}`;
    await audit(tx, actor, "alerts.mail-server", `${host}:${server.port}`, detail);
    return settingsView(settings);
  });
}

export async function removeMailServer(actor: Actor): Promise<AlertSettingsView> {
  authoriseAdmin(actor);
  return transact(async (tx) => {
    if (await tx.prisma.channel.findFirst({ where: { type: "email" } })) {
      throw new SluiceError("conflict", "Email channels use the mail server. Remove them first.");
    }
    await audit(tx, actor, "alerts.mail-server", "removed");
    return settingsView(await storeAlertSettings(tx, { mailServer: null, mailPassword: null }));
  });
}
