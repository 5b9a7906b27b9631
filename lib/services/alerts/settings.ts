import type { Actor } from "@/lib/model/actor";
import { SluiceError } from "@/lib/model/errors";
import { sameTeam } from "@/lib/model/names";
import type { AlertSettingsChange, AlertSettingsView } from "@/lib/model/views/channels";
import type { AlertSettings } from "@/lib/platform/generated/sqlite/client";
import { publicOrigin } from "@/lib/platform/origin";
import { type Db, db } from "@/lib/platform/store/current";
import { type Transaction, transact } from "@/lib/platform/store/transaction";
import { authoriseAdmin } from "@/lib/services/access/caller";
import { audit } from "@/lib/services/audit";
import { retellUnrouted } from "@/lib/services/incidents/retell";
import { readRouting } from "./routing";

const DEFAULTS: AlertSettings = {
  id: 1,
  fallbackTeam: null,
  mailServer: null,
  mailPassword: null,
  digestTime: "08:00",
  digestZone: "UTC",
  digestDate: null,
};

export async function loadAlertSettings({ prisma }: Db): Promise<AlertSettings> {
  return (await prisma.alertSettings.findFirst()) ?? DEFAULTS;
}

export function storeAlertSettings({ prisma }: Transaction, change: Partial<AlertSettings>): Promise<AlertSettings> {
  return prisma.alertSettings.upsert({
    where: { id: DEFAULTS.id },
    create: { ...DEFAULTS, ...change },
    update: change,
  });
}

export function settingsView({ fallbackTeam, digestTime, digestZone, mailServer }: AlertSettings): AlertSettingsView {
  return { fallbackTeam, digestTime, digestZone, mailServer: JSON.parse(mailServer ?? "null"), origin: publicOrigin() };
}

export async function readAlertSettings(actor: Actor): Promise<AlertSettingsView> {
  authoriseAdmin(actor);
  return settingsView(await loadAlertSettings(db()));
}

export async function changeAlertSettings(actor: Actor, change: AlertSettingsChange): Promise<AlertSettingsView> {
  authoriseAdmin(actor);
  return transact(async (tx) => {
    const before = await loadAlertSettings(tx);
    const { fallbackTeam } = change;
    const routing = await readRouting(tx);
    const isNew = fallbackTeam && fallbackTeam !== before.fallbackTeam;
    if (isNew && !routing.channels.some(({ team }) => sameTeam(team, fallbackTeam))) {
      throw new SluiceError(
        "invalid",
        `${fallbackTeam} has no channel, so it cannot be the fallback team. Add one first.`,
      );
    }
    const after = await storeAlertSettings(tx, change);
    if (isNew) await retellUnrouted(tx, routing);
    for (const name of ["fallbackTeam", "digestTime", "digestZone"] as const) {
      if (before[name] === after[name]) continue;
      await audit(tx, actor, "alerts.settings", name, `${before[name] ?? "none"} to ${after[name] ?? "none"}`);
    }
    return settingsView(after);
  });
}
