"use client";

import type { ReactNode } from "react";
import { ApiForm } from "@/components/ui/api-form";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { LIMITS } from "@/lib/model/limits";
import { datasetApiPath } from "@/lib/model/links";
import { fractionToPercent, percentToFraction } from "@/lib/model/percent";
import { TIERS } from "@/lib/model/tier";
import type { DatasetView } from "@/lib/model/views/dataset";

export type Details = Pick<
  DatasetView,
  "key" | "name" | "type" | "environment" | "owner" | "description" | "dropLimit" | "intervalHours" | "tier"
>;

/** Only what was edited is sent, so that imports go on setting the rest. */
function changesIn(fields: FormData, details: Details): object {
  const text = (name: string): string | null => fields.get(name)?.toString().replaceAll("\r\n", "\n").trim() || null;
  const [percent, hours] = [text("dropLimit"), text("intervalHours")];
  const typed = {
    displayName: text("displayName"),
    owner: text("owner"),
    description: text("description"),
    tier: text("tier"),
    dropLimit: percent && percentToFraction(Number(percent)),
    intervalHours: hours && Number(hours),
  };
  const stored: Record<string, unknown> = { ...details, displayName: details.name };
  const changed = Object.entries(typed).filter(([name, value]) => fields.has(name) && value !== stored[name]);
  return { environment: details.environment, ...Object.fromEntries(changed) };
}

export function DetailsForm({ details }: { details: Details }): ReactNode {
  const { key, name, type, owner, description, dropLimit, intervalHours, tier } = details;
  const isDataset = type === "dataset";
  // The key gives the fields their new values when a merge or a save changes them.
  const values = JSON.stringify(details);
  return (
    <ApiForm
      method="PATCH"
      path={datasetApiPath(key)}
      toBody={(fields) => changesIn(fields, details)}
      submit="Save"
      confirmation="Saved."
    >
      <div key={values} className="grid gap-4 sm:grid-cols-2">
        {!isDataset && (
          <Field label="Name">
            <Input name="displayName" required maxLength={LIMITS.nameLength} defaultValue={name} />
          </Field>
        )}
        <Field label="Owner" hint={isDataset && "Stewards of the team with this name can see its quarantined rows."}>
          <Input name="owner" maxLength={LIMITS.nameLength} defaultValue={owner ?? ""} />
        </Field>
        {isDataset && (
          <Field
            label="Tier"
            hint="Learned monitors alert only for critical and important datasets, which also run first. Automatic follows the contract, or else is important if a consumer reads it."
          >
            <Select name="tier" defaultValue={tier ?? ""}>
              <option value="">Automatic</option>
              {TIERS.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
        )}
        <div className="sm:col-span-2">
          <Field
            label="Description"
            hint="Imports do not overwrite an owner or description set here. Empty the field to let them again."
          >
            <Textarea name="description" rows={3} maxLength={LIMITS.textLength} defaultValue={description ?? ""} />
          </Field>
        </div>
        {isDataset && (
          <>
            <Field
              label="Drop limit (%)"
              hint="A drop rate above it makes the dataset unhealthy. Past days are judged again. Empty, it follows the contract's maxDropRate."
            >
              <Input
                name="dropLimit"
                type="number"
                min={0}
                max={100}
                step="any"
                placeholder={String(fractionToPercent(DEFAULT_DROP_LIMIT))}
                defaultValue={dropLimit === null ? "" : fractionToPercent(dropLimit)}
              />
            </Field>
            <Field
              label="Expected interval (hours)"
              hint="With no update for longer it is stale, and a silent check is overdue. Empty, it follows the contract's freshness, or else its history."
            >
              <Input
                name="intervalHours"
                type="number"
                min={0.01}
                max={100_000}
                step="any"
                placeholder="Learned"
                defaultValue={intervalHours ?? ""}
              />
            </Field>
          </>
        )}
      </div>
    </ApiForm>
  );
}
