import { digestOf } from "@/lib/model/alerts/digest";
import { recipientOf } from "@/lib/model/alerts/routing";
import { groupBy } from "@/lib/model/collections";
import type { AlertSettings } from "@/lib/platform/generated/sqlite/client";
import { db } from "@/lib/platform/store/current";
import { transact } from "@/lib/platform/store/transaction";
import { queueAlerts } from "@/lib/services/alerts/outbox/queue";
import { readRouting } from "@/lib/services/alerts/routing";
import { loadAlertSettings, storeAlertSettings } from "@/lib/services/alerts/settings";
import { gatherDigestItems } from "./gather";

/** Today's date in the digest's zone, if its time has come and its digests are not queued yet. */
function dueDate({ digestTime, digestZone, digestDate }: AlertSettings, now: number): string | undefined {
  // Swedish writes a time as 2027-01-02 08:00:00, which sorts as text.
  const [date = "", time = ""] = new Date(now).toLocaleString("sv-SE", { timeZone: digestZone }).split(" ");
  return digestTime !== null && time >= digestTime && date > (digestDate ?? "") ? date : undefined;
}

export async function queueDigests(now: number): Promise<void> {
  if (!dueDate(await loadAlertSettings(db()), now)) return;
  const items = await gatherDigestItems(now);
  await transact(async (tx) => {
    // Asked again, since another replica may have got here first.
    const date = dueDate(await loadAlertSettings(tx), now);
    if (!date) return;
    await storeAlertSettings(tx, { digestDate: date });
    const routing = await readRouting(tx);
    const byRecipient = groupBy(items, ({ owner }) => recipientOf(routing, owner, "digest"));
    const digests = [...byRecipient].map(([team, found]) => ({
      id: `digest-${date}-${team ?? ""}`,
      team,
      message: digestOf(team, found),
    }));
    await queueAlerts(tx, digests);
  });
}
