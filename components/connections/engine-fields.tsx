"use client";

import type { ReactNode } from "react";
import { Field, Input, Select } from "@/components/ui/field";
import { ENGINE_SPECS, type FieldSpec } from "./engines";
import { type Values, valuesOf } from "./form-values";

const WIDTHS = { 2: "col-span-2", 3: "col-span-6 sm:col-span-3", 4: "col-span-4", 6: "col-span-6" };
export const AS_TYPED = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

interface EngineFieldsProps {
  values: Values;
  onChange(values: Values): void;
  /** Whether a secret is stored, and whether it would be kept for these values. */
  stored: "none" | "kept" | "notKept";
}

function pastedUrl(text: string): Values | undefined {
  try {
    return valuesOf(text);
  } catch {
    return undefined;
  }
}

function OneField({ spec, values, onChange }: { spec: FieldSpec } & Omit<EngineFieldsProps, "stored">): ReactNode {
  const { key, label, width, hint, choices, required, placeholder } = spec;
  const value = values[key] ?? "";
  const control = {
    value,
    onChange: ({ target }: { target: { value: string } }) => onChange({ ...values, [key]: target.value }),
  };
  return (
    <div className={WIDTHS[width]}>
      <Field label={label} hint={hint}>
        {choices ? (
          <Select {...control}>
            {Object.entries({ ...choices, [value]: choices[value] ?? value }).map(([each, text]) => (
              <option key={each} value={each}>
                {text}
              </option>
            ))}
          </Select>
        ) : (
          <Input
            {...{ required, placeholder, ...control, ...AS_TYPED }}
            inputMode={key === "port" ? "numeric" : undefined}
            onPaste={(event) => {
              const whole = key === "host" && pastedUrl(event.clipboardData.getData("text"));
              if (!whole) return;
              event.preventDefault();
              onChange(whole);
            }}
          />
        )}
      </Field>
    </div>
  );
}

export function EngineFields({ values, onChange, stored }: EngineFieldsProps): ReactNode {
  const { place, user, secret, security, example } = ENGINE_SPECS[values.engine];
  const fieldOf = (spec: FieldSpec): ReactNode => <OneField key={spec.key} {...{ spec, values, onChange }} />;
  return (
    <div className="grid grid-cols-6 gap-3">
      {[...place, user].map(fieldOf)}
      <div className={WIDTHS[3]}>
        <Field label={secret.label}>
          <Input
            type="password"
            autoComplete="new-password"
            required={secret.required && stored !== "kept"}
            placeholder={{ none: undefined, kept: "Stored. Empty keeps it", notKept: "Enter it again" }[stored]}
            value={values.secret ?? ""}
            onChange={({ target }) => onChange({ ...values, secret: target.value })}
          />
        </Field>
      </div>
      {security.map(fieldOf)}
      <div className={WIDTHS[security.length % 2 === 1 ? 3 : 6]}>
        <Field label="Other options">
          <Input
            {...AS_TYPED}
            placeholder={example}
            value={values.more ?? ""}
            onChange={({ target }) => onChange({ ...values, more: target.value })}
          />
        </Field>
      </div>
    </div>
  );
}
