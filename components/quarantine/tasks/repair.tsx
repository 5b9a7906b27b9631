import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAct } from "@/components/quarantine/actions/acting";
import { post } from "@/components/quarantine/calls";
import { type Cell, useDesk } from "@/components/quarantine/review/desk";
import { type Draft, ValueInput } from "@/components/quarantine/value-input";
import { Button } from "@/components/ui/button";
import { Field, Select, Textarea } from "@/components/ui/field";
import { useAnswer } from "@/components/ui/use-answer";
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import type { Preview } from "@/lib/model/views/quarantine-actions";
import { PreviewPanel } from "./preview";
import { type ScopedProps, TaskForm, useScope } from "./task-form";

const WAYS = { replace: "Replace a value", set: "Set a value", expression: "SQL expression" };
const TYPING_MS = 400;

interface Plan {
  way: keyof typeof WAYS;
  column: string;
  from: Draft;
  to: Draft;
  sql: string;
}

/** Undefined until the plan is whole. */
function repairOf({ way, column, from, to, sql }: Plan): object | undefined {
  if (way === "expression") return sql.trim() ? { expression: { [column]: sql } } : undefined;
  if (to === undefined) return undefined;
  if (way === "set") return { set: { [column]: to } };
  return from === undefined ? undefined : { replace: { [column]: { from, to } } };
}

function Ways({ way, onChange }: { way: Plan["way"]; onChange(way: Plan["way"]): void }): ReactNode {
  return (
    <fieldset className="flex min-w-0 justify-self-start rounded-md border bg-sunken p-0.5 text-xs font-medium">
      <legend className="sr-only">How to repair</legend>
      {Object.entries(WAYS).map(([value, label]) => (
        <label
          key={value}
          className="relative rounded px-2.5 py-1.5 text-muted outline-accent has-checked:bg-surface has-checked:text-ink has-checked:ring-1 has-checked:ring-line has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name="way"
            checked={value === way}
            onChange={() => onChange(value as Plan["way"])}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}

function SqlField({ column, sql, onChange }: { column: string; sql: string; onChange(sql: string): void }): ReactNode {
  const name = `"${column.replaceAll('"', '""')}"`;
  return (
    <Field
      label="Expression"
      hint="DuckDB SQL over the row's columns, each of which is text. One that reads a masked column needs a reveal."
    >
      <Textarea
        rows={2}
        spellCheck={false}
        autoCapitalize="off"
        placeholder={`upper(trim(${name}))`}
        value={sql}
        onChange={({ target }) => onChange(target.value)}
        className="font-mono text-xs leading-4.5"
      />
    </Field>
  );
}

export function RepairDialog({ cell, ...props }: ScopedProps & { cell?: Cell }): ReactNode {
  const act = useAct();
  const { queue, columns } = useDesk();
  const { rows, picked } = useScope(props.scope);
  const names = columns.flatMap(({ name }) => (name === MALFORMED_TEXT ? [] : name));
  const reasons = queue.reasons.filter(({ name }) => name === (props.scope.filter.reason ?? name));
  const likeliest = [cell?.column, ...reasons.map(({ column }) => column), ...names].find(
    (name) => name && names.includes(name),
  );
  const [plan, setPlan] = useState<Plan>({
    way: cell?.value === undefined ? "set" : "replace",
    column: likeliest ?? "",
    from: cell?.value,
    to: undefined,
    sql: "",
  });
  const change = (changes: Partial<Plan>): void => setPlan({ ...plan, ...changes });
  const target = useRef<HTMLTextAreaElement>(null);
  useEffect(() => target.current?.focus(), []);

  const repair = repairOf(plan);
  const preview = useAnswer<Preview>(repair && post(queue, "preview", { ...picked, ...repair }), {
    delayMs: TYPING_MS,
  });
  // A release cannot be undone, so it is offered only on a preview of this very repair.
  const seen = preview.waiting ? undefined : preview.answer;
  const mayRelease = Boolean(seen?.changed && seen.verdict && seen.verdict.passing + seen.verdict.superseded > 0);

  async function submit(fields: FormData): Promise<void> {
    const { id, changed } = await act(
      "repair",
      { ...picked, ...repair },
      fields.has("release") ? undefined : props.onClose,
    );
    if (!fields.has("release")) return;
    if (changed > 0) await act("release", { filter: { action: id } }, props.onClose);
    else props.onClose();
  }

  return (
    <TaskForm
      {...props}
      shape="wide"
      title={`Repair ${rows}`}
      submit="Repair"
      variant={mayRelease ? "secondary" : "primary"}
      disabled={!repair}
      onSubmit={submit}
      buttons={(busy) => (
        <Button
          type="submit"
          name="release"
          variant={mayRelease ? "primary" : "secondary"}
          disabled={busy || !mayRelease}
        >
          Repair and release
        </Button>
      )}
    >
      <Ways way={plan.way} onChange={(way) => change({ way })} />
      <div className="grid items-start gap-3 sm:grid-cols-3">
        <Field label="Column">
          <Select value={plan.column} onChange={({ target }) => change({ column: target.value, from: undefined })}>
            {names.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        {plan.way === "replace" && (
          <ValueInput
            labelled
            label="Where it holds"
            placeholder="Type a value"
            value={plan.from}
            onChange={(from) => change({ from })}
          />
        )}
        <div className={plan.way === "replace" ? undefined : "sm:col-span-2"}>
          {plan.way === "expression" ? (
            <SqlField column={plan.column} sql={plan.sql} onChange={(sql) => change({ sql })} />
          ) : (
            <ValueInput
              labelled
              ref={target}
              label="New value"
              placeholder="Type a value"
              value={plan.to}
              onChange={(to) => change({ to })}
            />
          )}
        </div>
      </div>
      <PreviewPanel preview={preview} column={plan.column} className="min-h-72">
        A preview appears as you type. The original values are kept, and a repair can be undone until its row is
        released.
      </PreviewPanel>
    </TaskForm>
  );
}
