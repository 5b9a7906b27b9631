"use client";

import { type ReactNode, useEffect, useState } from "react";
import { ApiForm } from "@/components/ui/api-form";
import { Card } from "@/components/ui/card";
import { Field, Input, Select } from "@/components/ui/field";
import { SuggestingInput } from "@/components/ui/suggesting-input";
import { sameTeam } from "@/lib/model/names";
import type { AlertSettingsView } from "@/lib/model/views/channels";

function toBody(fields: FormData): object {
  const { fallbackTeam, digestTime, digestZone } = Object.fromEntries(fields);
  return { fallbackTeam: fallbackTeam || null, digestTime: digestTime || null, digestZone };
}

/** `teams` are those with a channel. */
export function RoutingCard({ settings, teams }: { settings: AlertSettingsView; teams: string[] }): ReactNode {
  const fallback = teams.find((team) => sameTeam(team, settings.fallbackTeam ?? "")) ?? "";
  // Only in the browser, whose list differs from the server's.
  const [zones, setZones] = useState<string[]>([]);
  useEffect(() => setZones(Intl.supportedValuesOf("timeZone")), []);
  return (
    <Card title="Fallback and digest" hint="Where the rest goes, and when.">
      <ApiForm method="PATCH" path="/api/v1/alerts/settings" toBody={toBody} submit="Save" confirmation="Saved.">
        <Field
          label="Fallback team"
          hint="Gets the alerts of datasets without an owner, and of teams without a channel."
        >
          <Select key={fallback} name="fallbackTeam" defaultValue={fallback}>
            <option value="">None</option>
            {teams.map((team) => (
              <option key={team} value={team}>
                {team}
              </option>
            ))}
          </Select>
        </Field>
        <div className="grid grid-cols-2 gap-3">
          <Field label="Daily digest at" hint="Empty for no digest.">
            <Input name="digestTime" type="time" defaultValue={settings.digestTime ?? ""} />
          </Field>
          <Field label="Time zone">
            <SuggestingInput name="digestZone" required options={zones} defaultValue={settings.digestZone} />
          </Field>
        </div>
      </ApiForm>
    </Card>
  );
}
