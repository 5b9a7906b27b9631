import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import type { HintName, TypedHints } from "@/lib/model/import-hints";

const FIELDS: Record<HintName, { label: string; example: string; hint: string }> = {
  dataset: { label: "Dataset", example: "sales.silver.orders", hint: "The table that the file is about." },
  at: { label: "Time", example: "2027-01-02T02:04:11Z", hint: "When it was written, with Z or an offset." },
  reasons: { label: "Reasons column", example: "failure_reasons", hint: "Says why each quarantined row is there." },
  id: { label: "Id column", example: "row_id", hint: "Tells quarantined rows apart." },
  time: { label: "Time column", example: "quarantined_at", hint: "Says when each row was quarantined." },
};

export const ALL_HINTS = Object.keys(FIELDS) as HintName[];

interface HintFieldsProps {
  names: HintName[];
  required?: HintName[];
  hints: TypedHints;
  onChange(hints: TypedHints): void;
}

export function HintFields({ names, required = [], hints, onChange }: HintFieldsProps): ReactNode {
  return (
    <div className="grid gap-x-4 gap-y-3 sm:grid-cols-2 lg:grid-cols-3">
      {names.map((name) => (
        <Field
          key={name}
          label={FIELDS[name].label}
          hint={`${required.length > 0 && !required.includes(name) ? "Optional. " : ""}${FIELDS[name].hint}`}
        >
          <Input
            value={hints[name] ?? ""}
            placeholder={`e.g. ${FIELDS[name].example}`}
            required={required.includes(name)}
            spellCheck={false}
            onChange={({ target }) => onChange({ ...hints, [name]: target.value })}
          />
        </Field>
      ))}
    </div>
  );
}
