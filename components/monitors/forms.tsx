"use client";

import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { datasetApiPath } from "@/lib/model/links";
import { MONITOR_NAMES, MONITORS } from "@/lib/model/monitors";
import { fractionToPercent, percentToFraction } from "@/lib/model/percent";
import type { CalendarView, MonitorsView } from "@/lib/model/views/monitors";

const LIMITS = { dayOnDay: "Day on day (%)", weekOnWeek: "Week on week (%)" } as const;

function textIn(fields: FormData, name: string): string | null {
  return fields.get(name)?.toString().trim() || null;
}

interface SettingsProps {
  name: string;
  environment: string;
  settings: MonitorsView["settings"];
}

/** Only what was edited is sent, so that the contract goes on setting the rest. */
function changesIn(fields: FormData, { environment, settings }: SettingsProps): object {
  const fraction = (name: string): number | null => {
    const typed = textIn(fields, name);
    return typed === null ? null : percentToFraction(Number(typed));
  };
  const typed = {
    dayOnDay: fraction("dayOnDay"),
    weekOnWeek: fraction("weekOnWeek"),
    disabled: MONITORS.filter((monitor) => !fields.has(monitor)),
  };
  const stored: Record<string, unknown> = {
    ...settings,
    disabled: MONITORS.filter((each) => settings.disabled.includes(each)),
  };
  const changed = Object.entries(typed).filter(([name, value]) => String(value) !== String(stored[name]));
  return { environment, ...Object.fromEntries(changed) };
}

export function MonitorSettings(props: SettingsProps): ReactNode {
  const { name, settings } = props;
  return (
    <FormDialog
      label="Set up"
      variant="quiet"
      title="Monitors"
      method="PATCH"
      path={`${datasetApiPath(name)}/monitors`}
      toBody={(fields) => changesIn(fields, props)}
      submit="Save"
    >
      <fieldset className="grid gap-1">
        <legend className="mb-1 font-medium">Learn from its history</legend>
        {MONITORS.map((monitor) => (
          <label key={monitor} className="flex min-h-6 items-center gap-2">
            <input type="checkbox" name={monitor} defaultChecked={!settings.disabled.includes(monitor)} />
            {MONITOR_NAMES[monitor]}
          </label>
        ))}
      </fieldset>
      <div className="grid grid-cols-2 gap-x-4 gap-y-1">
        {(["dayOnDay", "weekOnWeek"] as const).map((limit) => (
          <Field key={limit} label={LIMITS[limit]}>
            <Input
              name={limit}
              type="number"
              min={0}
              max={100}
              step="any"
              placeholder="No limit"
              defaultValue={settings[limit] === null ? "" : fractionToPercent(settings[limit])}
            />
          </Field>
        ))}
        <p className="col-span-2 text-xs text-muted">
          The most that a day's rows may differ by. Fewer is incomplete, and more is flagged. Empty, each follows the
          contract.
        </p>
      </div>
    </FormDialog>
  );
}

export function CalendarSettings({ team, country, timezone }: CalendarView): ReactNode {
  return (
    <FormDialog
      label="Calendar"
      variant="quiet"
      title={`Calendar of ${team}`}
      method="PATCH"
      path={`/api/v1/calendars/${encodeURIComponent(team)}`}
      toBody={(fields) => ({ country: textIn(fields, "country"), timezone: textIn(fields, "timezone") })}
      submit="Save"
    >
      <p className="text-muted">It holds for every dataset that the team owns.</p>
      <Field label="Country" hint="Monitors allow for its public holidays. An ISO code, with a region if you like.">
        <Input name="country" placeholder="US, GB or DE-BY" defaultValue={country ?? ""} />
      </Field>
      <Field label="Time zone" hint="Where days and nights are counted. Empty, it is the contract's, or else UTC.">
        <Input name="timezone" list="time-zones" placeholder="Europe/Paris" defaultValue={timezone ?? ""} />
      </Field>
      <TimeZones />
    </FormDialog>
  );
}

function TimeZones(): ReactNode {
  return (
    <datalist id="time-zones">
      {Intl.supportedValuesOf("timeZone").map((zone) => (
        <option key={zone} value={zone} />
      ))}
    </datalist>
  );
}
