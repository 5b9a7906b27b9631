"use client";

import { Eye, EyeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Field, Input } from "@/components/ui/field";
import { PASSWORD_LENGTH } from "@/lib/model/passwords";

interface PasswordFieldProps {
  label: string;
  name: string;
  /** One being chosen, not one being proved. */
  isNew?: boolean;
}

export function PasswordField({ label, name, isNew }: PasswordFieldProps): ReactNode {
  const [shown, setShown] = useState(false);
  const Icon = shown ? EyeOff : Eye;
  return (
    <div className="relative">
      <Field label={label} hint={isNew && `At least ${PASSWORD_LENGTH} characters.`}>
        <Input
          name={name}
          type={shown ? "text" : "password"}
          required
          minLength={isNew ? PASSWORD_LENGTH : undefined}
          autoComplete={isNew ? "new-password" : "current-password"}
          spellCheck={false}
          className="pr-10"
        />
      </Field>
      <button
        type="button"
        aria-label={shown ? "Hide what is typed" : "Show what is typed"}
        onClick={() => setShown(!shown)}
        className="absolute top-6 right-0 grid size-control place-items-center rounded-md text-muted hover:text-ink"
      >
        <Icon className="size-4" />
      </button>
    </div>
  );
}
