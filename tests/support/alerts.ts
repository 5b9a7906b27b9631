import { onTestFinished, vi } from "vitest";
import { transact } from "@/lib/platform/store/transaction";
import { queueAlerts } from "@/lib/services/alerts/outbox/queue";
import { startMailbox, startReceiver } from "./receivers";

function untilTestEnds(server) {
  onTestFinished(() => server.stop());
  return server;
}

export const aMailbox = async (options?) => untilTestEnds(await startMailbox(options));
export const aReceiver = async (tls?) => untilTestEnds(await startReceiver(tls));

export const messageOf = (kind, incidentId, fields = {}) => ({
  kind,
  title: `${kind} ${incidentId}`,
  sentences: ["has_email failed on 1,204 of 41,200 rows."],
  path: `/incidents/${incidentId}`,
  incidentId,
  dataset: "sales.orders",
  ...fields,
});

export const alertOf = (team, kind, incidentId, fields = {}) => ({
  id: `${incidentId}-${kind}-${team}`,
  team,
  message: messageOf(kind, incidentId, fields),
});

export const queue = (...alerts) => transact((tx) => queueAlerts(tx, alerts));

/** Stops the clock at `time`, and leaves timers alone. */
export function setClock(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: time });
  onTestFinished(() => void vi.useRealTimers());
}

export const passTime = (ms) => setClock(Date.now() + ms);
