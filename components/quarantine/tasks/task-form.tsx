import type { ComponentProps, ReactNode } from "react";
import { post } from "@/components/quarantine/calls";
import { type Scope, useDesk } from "@/components/quarantine/review/desk";
import { Quoted } from "@/components/quarantine/value";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { useAnswer } from "@/components/ui/use-answer";
import { useAttempt } from "@/components/ui/use-attempt";
import { counted } from "@/lib/model/format";
import type { RowCount } from "@/lib/model/views/quarantine-rows";

export interface ScopedProps {
  scope: Scope;
  onClose(): void;
}

/** "41,200 rows", and the part of a request that picks them. */
export function useScope({ filter, rows, asOf }: Scope): { rows: string; picked: object } {
  const { queue, reveal } = useDesk();
  const { answer } = useAnswer<RowCount>(rows === null ? post(queue, "count", { filter, reveal }) : undefined);
  const count = rows ?? answer?.rows;
  return { rows: count === undefined ? "the matching rows" : counted(count, "row"), picked: { filter, asOf, reveal } };
}

/** Which rows a dialog is about, since it covers the filters. */
function ScopeText({ scope: { filter } }: { scope: Scope }): ReactNode {
  const { ids, except, state, reason, values = {}, repaired, olderThan, newerThan, ...named } = filter;
  if (ids) return null;
  const others = [
    repaired !== undefined && (String(repaired) === "true" ? "repaired" : "not repaired"),
    olderThan && `older than ${olderThan}`,
    newerThan && `newer than ${newerThan}`,
    ...Object.entries(named).map(([name, value]) => value !== undefined && `${name} ${value}`),
    except && `except ${counted(except.length, "row")}`,
  ].filter(Boolean);
  return (
    <p className="-mt-3 text-muted wrap-anywhere">
      Every {state} row{reason && ` that broke ${reason}`}
      {Object.entries(values).map(([column, value]) => (
        <span key={column}>
          , with {column} <Quoted value={value} />
        </span>
      ))}
      {others.map((text) => `, ${text}`).join("")}.
    </p>
  );
}

interface TaskFormProps {
  title: string;
  scope?: Scope;
  shape?: ComponentProps<typeof Dialog>["shape"];
  submit: string;
  variant?: ComponentProps<typeof Button>["variant"];
  disabled?: boolean;
  /** Further submit buttons. The one pressed is among the fields. */
  buttons?(busy: boolean): ReactNode;
  onSubmit(fields: FormData): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function TaskForm(props: TaskFormProps): ReactNode {
  const { title, scope, shape, submit, variant = "primary", disabled, buttons, onSubmit, onClose, children } = props;
  const { attempt, busy, failure } = useAttempt();
  return (
    <Dialog title={title} shape={shape} onClose={onClose}>
      {scope && <ScopeText scope={scope} />}
      <form
        className="grid grid-cols-1 gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = new FormData(event.currentTarget, event.nativeEvent.submitter);
          if (!busy && !disabled) void attempt(() => onSubmit(fields));
        }}
      >
        {children}
        {failure && <Notice tone="bad">{failure.message}</Notice>}
        <div className="flex flex-wrap justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant={variant} busy={busy} disabled={disabled}>
            {submit}
          </Button>
          {buttons?.(busy)}
        </div>
      </form>
    </Dialog>
  );
}
