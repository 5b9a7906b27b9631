import { createHmac } from "node:crypto";
import type { Letter } from "@/lib/model/alerts/letter";
import { pagerDutyEvents } from "@/lib/model/alerts/payloads/pagerduty";
import { slackPayload } from "@/lib/model/alerts/payloads/slack";
import { teamsPayload } from "@/lib/model/alerts/payloads/teams";
import { webhookPayload } from "@/lib/model/alerts/payloads/webhook";
import type { Failure } from "@/lib/model/alerts/retry";
import { isSluiceError } from "@/lib/model/errors";
import type { Channel } from "@/lib/platform/generated/sqlite/client";
import { SIGNING_PREFIX, secretsOf, shownOf } from "@/lib/services/alerts/channels/destination";
import { type Post, post } from "./http";
import { sendMail } from "./mail";

export const SEND_TIMEOUT_MS = 20_000;

/** As the Standard Webhooks specification has them. The time is the attempt's, so that a receiver can refuse replays. */
function signedHeaders(id: string, body: string, secret: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SIGNING_PREFIX.length), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}

function postsFor(channel: Channel, letter: Letter): Post[] {
  const { url = "", routingKey = "", signingSecret = "" } = secretsOf(channel);
  if (channel.type === "slack") return [{ who: "Slack", url, body: JSON.stringify(slackPayload(letter)) }];
  if (channel.type === "teams") return [{ who: "Teams", url, body: JSON.stringify(teamsPayload(letter)) }];
  if (channel.type === "pagerduty") {
    const { endpoint = "" } = shownOf(channel);
    const events = pagerDutyEvents(letter, routingKey);
    return events.map((event) => ({ who: "PagerDuty", url: endpoint, body: JSON.stringify(event) }));
  }
  const body = JSON.stringify(webhookPayload(letter));
  return [{ who: "The receiver", url, body, headers: signedHeaders(letter.id, body, signingSecret) }];
}

/** One attempt. Gives undefined once the receiver has taken it. */
export async function sendLetter(channel: Channel, letter: Letter, reached: string[]): Promise<Failure | undefined> {
  const signal = AbortSignal.timeout(SEND_TIMEOUT_MS);
  try {
    if (channel.type === "email") return await sendMail(letter, { to: shownOf(channel).to ?? [], reached }, signal);
    for (const request of postsFor(channel, letter)) {
      const failure = await post(request, signal);
      if (failure) return failure;
    }
    return undefined;
  } catch (error) {
    // Whatever went wrong, it must show as a broken channel.
    return { reason: isSluiceError(error) ? error.message : `Sluice could not send it (${(error as Error).name}).` };
  }
}
