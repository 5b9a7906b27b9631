import clsx from "clsx";
import type { ReactNode } from "react";
import type { Permission } from "@/lib/model/actor";
import { ROLE_WORDS } from "./roles";

interface ChoicesProps {
  legend: string;
  name: string;
  type: "radio" | "checkbox";
  options: { value: string; label: string; hint?: string }[];
  chosen: string[];
  /** Shown when there is nothing to choose. */
  empty?: string;
}

export function Choices({ legend, name, type, options, chosen, empty }: ChoicesProps): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">{legend}</legend>
      {options.length === 0 ? (
        <p className="text-muted">{empty}</p>
      ) : (
        <div className={clsx("divide-y overflow-y-auto rounded-md border", type === "checkbox" && "max-h-64")}>
          {options.map(({ value, label, hint }) => (
            <label
              key={value}
              className="flex cursor-pointer gap-2.5 px-3 py-1.5 hover:bg-sunken has-checked:bg-accent-soft"
            >
              <input
                type={type}
                name={name}
                value={value}
                defaultChecked={chosen.includes(value)}
                className="mt-0.75 size-3.5 shrink-0 accent-accent"
              />
              <span className="min-w-0 wrap-anywhere">
                <span className="font-medium">{label}</span>
                {hint && <span className="block text-xs text-muted">{hint}</span>}
              </span>
            </label>
          ))}
        </div>
      )}
    </fieldset>
  );
}

export function RoleChoices({ roles, chosen }: { roles: readonly Permission[]; chosen: Permission }): ReactNode {
  const options = roles.map((role) => ({ value: role, label: ROLE_WORDS[role].label, hint: ROLE_WORDS[role].may }));
  return <Choices legend="Role" name="role" type="radio" options={options} chosen={[chosen]} />;
}

export function TeamChoices({ teams, chosen }: { teams: string[]; chosen: string[] }): ReactNode {
  const options = teams.map((team) => ({ value: team, label: team }));
  return (
    <Choices
      legend="Teams"
      name="teams"
      type="checkbox"
      options={options}
      chosen={chosen}
      empty="There are none yet. Only stewards need one, to see its quarantined rows."
    />
  );
}
