import { type ReactNode, useState } from "react";
import { useDesk } from "@/components/quarantine/review/desk";
import { type Draft, ValueInput } from "@/components/quarantine/value-input";
import { Field, Select } from "@/components/ui/field";
import { TaskForm } from "./task-form";

export function FilterDialog({ onClose }: { onClose(): void }): ReactNode {
  const { columns, narrow } = useDesk();
  const [value, setValue] = useState<Draft>("");
  async function apply(fields: FormData): Promise<void> {
    narrow(String(fields.get("column")), value ?? null);
    onClose();
  }
  return (
    <TaskForm title="Filter by a value" submit="Filter" onSubmit={apply} onClose={onClose}>
      <Field
        label="Column"
        hint={columns.some(({ masked }) => masked) && "A masked column is offered once you have revealed it."}
      >
        <Select name="column">
          {columns.map(
            ({ name, masked }) =>
              !masked && (
                <option key={name} value={name}>
                  {name}
                </option>
              ),
          )}
        </Select>
      </Field>
      <ValueInput labelled label="Holds exactly" value={value} onChange={setValue} />
    </TaskForm>
  );
}
