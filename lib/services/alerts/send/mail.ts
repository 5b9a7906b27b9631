import { domainToASCII } from "node:url";
import { type Letter, oneLine } from "@/lib/model/alerts/letter";
import { emailOf } from "@/lib/model/alerts/payloads/email";
import type { Failure } from "@/lib/model/alerts/retry";
import { formatList } from "@/lib/model/format";
import type { MailServer } from "@/lib/model/views/channels";
import { unseal } from "@/lib/platform/sealing";
import { db } from "@/lib/platform/store/current";
import { loadAlertSettings } from "@/lib/services/alerts/settings";
import { describeNetworkError } from "./network";

interface MailError {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

function describeMailError(error: unknown): string {
  const { code, command, response = "", responseCode } = error as MailError;
  // Without the server's own words, which could repeat what it was sent.
  if (code === "EAUTH") return `The mail server refused the user name or password (${responseCode ?? code}).`;
  if (code === "ETLS" && command === "STARTTLS" && responseCode) return "The mail server does not offer STARTTLS.";
  if (responseCode) return `The mail server answered: ${oneLine(response, 200)}`;
  return describeNetworkError("The mail server", error);
}

/** Sends to those of `to` that it has not `reached` yet. */
export async function sendMail(
  letter: Letter,
  { to, reached }: { to: string[]; reached: string[] },
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const remaining = to.filter((address) => !reached.includes(address));
  if (remaining.length === 0) return undefined;
  const { mailServer, mailPassword } = await loadAlertSettings(db());
  const { host, port, security, user, from }: MailServer = JSON.parse(mailServer ?? "{}");
  const { createTransport } = await import("nodemailer");
  const transport = createTransport({
    host,
    port,
    secure: security === "tls",
    requireTLS: security === "starttls",
    ignoreTLS: security === "none",
    auth: user && mailPassword ? { user, pass: unseal(mailPassword) } : undefined,
  });
  const domain = from.split("@")[1];
  const thread = letter.message.incidentId === undefined ? undefined : `<${letter.thread}@${domain}>`;
  try {
    const { rejected, rejectedErrors } = await transport.sendMail({
      ...emailOf(letter),
      from: { name: "Sluice", address: from },
      to,
      envelope: { from, to: remaining },
      messageId: `<${letter.id}@${domain}>`,
      inReplyTo: thread,
      references: thread,
      // Keeps out-of-office replies away.
      headers: { "Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All" },
      signal,
    });
    if (rejected.length === 0) return undefined;
    // The server's list has each domain in lower-case ASCII.
    const plain = (address: string): string => address.replace(/[^@]+$/, (name) => domainToASCII(name));
    const refused = new Set(rejected.map(plain));
    return {
      reason: `${formatList([...refused])} did not get it. ${describeMailError(rejectedErrors?.[0] ?? {})}`,
      reached: to.filter((address) => !refused.has(plain(address))),
    };
  } catch (error) {
    return { reason: describeMailError(error), reached: reached.length > 0 ? reached : undefined };
  }
}
