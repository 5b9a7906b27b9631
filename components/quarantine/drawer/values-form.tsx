import clsx from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { useAct } from "@/components/quarantine/actions/acting";
import { isOffered, useDesk } from "@/components/quarantine/review/desk";
import { ownValue, Quoted, Value } from "@/components/quarantine/value";
import { type Draft, ValueInput } from "@/components/quarantine/value-input";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useAttempt } from "@/components/ui/use-attempt";
import { counted } from "@/lib/model/format";
import { MALFORMED_TEXT } from "@/lib/model/malformed";
import { MASK, type RowValues } from "@/lib/model/masking";
import type { RowDetail, ShownColumn } from "@/lib/model/views/quarantine-rows";

interface LineProps {
  row: RowDetail;
  column: ShownColumn;
  /** Absent when the row cannot be repaired. */
  edit?: { drafts: RowValues; onChange(value: Draft): void };
}

function Line({ row, column: { name, masked }, edit }: LineProps): ReactNode {
  const original = ownValue(row.original, name);
  const isUnset = row.malformed && original === undefined && name !== MALFORMED_TEXT;
  const value = ownValue(row.values, name) ?? null;
  const held = masked || isUnset ? undefined : value;
  const draft = edit && ownValue(edit.drafts, name);
  const atFault = row.atFault.includes(name);
  return (
    <div className="grid items-baseline gap-x-3 gap-y-0.5 sm:grid-cols-[9rem_minmax(0,1fr)]">
      <dt className="font-mono text-xs text-muted wrap-anywhere">{name}</dt>
      <dd className="grid grid-cols-1 gap-0.5">
        {edit && name !== MALFORMED_TEXT ? (
          <ValueInput
            label={name}
            value={draft === undefined ? held : draft}
            onChange={edit.onChange}
            masked={held === undefined}
            placeholder={isUnset ? "Not set" : `${MASK} Type to replace it`}
            className={clsx(
              atFault && "border-bad!",
              (original !== undefined || draft !== undefined) && "border-accent!",
            )}
          />
        ) : (
          <span className="font-mono text-xs whitespace-pre-wrap wrap-anywhere">
            {value || <Value value={value} />}
          </span>
        )}
        {atFault && <span className="text-xs text-bad">At fault</span>}
        {original !== undefined && !row.malformed && (
          <span className="text-xs text-muted">
            Repaired. It arrived as <Quoted value={original} />
          </span>
        )}
        {draft !== undefined && held !== undefined && held !== draft && held !== original && (
          <span className="text-xs text-muted">
            Not saved. It now holds <Quoted value={held} />
          </span>
        )}
      </dd>
    </div>
  );
}

/** Only what was typed is sent, so a masked value that was left alone stays as it is. */
export function ValuesForm({ row, onUnsaved }: { row: RowDetail; onUnsaved(unsaved: boolean): void }): ReactNode {
  const act = useAct();
  const { queue } = useDesk();
  const { attempt, busy, failure } = useAttempt();
  const [typed, setTyped] = useState<{ drafts: RowValues; asOf: number }>();
  useEffect(() => onUnsaved(typed !== undefined), [typed, onUnsaved]);
  const mayEdit = row.state === "pending" && isOffered("repair", queue);
  const drafts = typed?.drafts ?? {};
  const isConflict = failure?.code === "conflict";
  const columns = row.columns.toSorted((a, b) => Number(b.name === MALFORMED_TEXT) - Number(a.name === MALFORMED_TEXT));

  function type(column: string, value: Draft): void {
    const entries = Object.entries(drafts).filter(([name]) => name !== column);
    if (value !== undefined) entries.push([column, value]);
    setTyped(entries.length > 0 ? { drafts: Object.fromEntries(entries), asOf: typed?.asOf ?? row.asOf } : undefined);
  }

  function save(asOf: number): void {
    void attempt(async () => {
      await act("repair", { filter: { ids: [row.id] }, set: drafts, asOf });
      // What was typed while it was being saved is still to save.
      setTyped((now) => (now === typed ? undefined : now));
    });
  }

  if (columns.length === 0)
    return <p className="text-muted">Its values have been erased. The ledger keeps its count.</p>;
  return (
    <form
      className="grid grid-cols-1 gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (typed && !busy) save(typed.asOf);
      }}
    >
      {mayEdit && row.malformed && (
        <Notice>This line could not be read as a row. To release it, give every column a value, or null.</Notice>
      )}
      <dl className="grid grid-cols-1 gap-1.5">
        {columns.map((column) => {
          const onChange = (value: Draft): void => type(column.name, value);
          return <Line key={column.name} row={row} column={column} edit={mayEdit ? { drafts, onChange } : undefined} />;
        })}
      </dl>
      {typed && (
        <div className="sticky bottom-0 grid gap-2 bg-surface py-2">
          {failure && <Notice tone="bad">{failure.message}</Notice>}
          <div className="flex justify-end gap-2">
            <Button onClick={() => attempt(async () => setTyped(undefined))}>
              {isConflict ? "Keep theirs" : "Cancel"}
            </Button>
            {isConflict ? (
              <Button key="overwrite" variant="danger" onClick={() => save(row.asOf)}>
                Overwrite
              </Button>
            ) : (
              <Button type="submit" variant="primary" busy={busy}>
                Save {counted(Object.keys(drafts).length, "change")}
              </Button>
            )}
          </div>
        </div>
      )}
    </form>
  );
}
