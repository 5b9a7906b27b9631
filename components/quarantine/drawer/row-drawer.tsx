import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { get } from "@/components/quarantine/calls";
import { isOffered, type RowTask, useDesk } from "@/components/quarantine/review/desk";
import { useReveal } from "@/components/quarantine/review/use-reveal";
import { RowStateBadge } from "@/components/quarantine/states";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { useAnswer } from "@/components/ui/use-answer";
import type { RowDetail, RowView } from "@/lib/model/views/quarantine-rows";
import { Facts, Rules } from "./facts";
import { History } from "./history";
import { RowReveal } from "./row-reveal";
import { ValuesForm } from "./values-form";

interface RowDrawerProps {
  id: number;
  /** Those of the page, to step through. */
  rows: RowView[];
  /** Undefined closes it. */
  onOpen(id: number | undefined): void;
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-2 border-t px-5 py-3.5">
      <h3 className="font-semibold">{title}</h3>
      {children}
    </section>
  );
}

function Contents({ id }: { id: number }): ReactNode {
  const { queue, version, begin, ...desk } = useDesk();
  const { dataset, environment } = queue;
  const [own, setOwn] = useReveal();
  const [unsaved, setUnsaved] = useState(false);
  const reveal = own?.reveal ?? desk.reveal;
  const { answer: row, error } = useAnswer<RowDetail>(get(`rows/${id}`, { dataset, environment, reveal }), { version });
  if (!row)
    return <div className="p-5 text-muted">{error ? <Notice tone="bad">{error}</Notice> : "Reading the row…"}</div>;
  const offer = (kind: RowTask, label: string): ReactNode =>
    isOffered(kind, queue) && (
      <Button
        disabled={unsaved}
        onClick={() => begin({ kind, scope: { filter: { ids: [id] }, rows: 1, asOf: row.asOf } })}
      >
        {label}
      </Button>
    );
  return (
    <>
      <div className="flex items-center gap-2 px-5 pb-3">
        <span className="mr-auto flex">
          <RowStateBadge state={row.state} />
        </span>
        {row.state === "pending" && offer("discard", "Discard")}
        {row.state === "pending" && offer("release", "Release")}
      </div>
      <Section title="Rules broken">
        <Rules row={row} />
      </Section>
      <Section title="Values">
        <ValuesForm row={row} onUnsaved={setUnsaved} />
        <RowReveal row={row} revealed={own !== undefined} onChange={setOwn} />
      </Section>
      <Section title="Details">
        <Facts row={row} />
      </Section>
      <Section title="History">
        <History row={row} />
      </Section>
    </>
  );
}

export function RowDrawer({ id, rows, onOpen }: RowDrawerProps): ReactNode {
  const index = rows.findIndex((row) => row.id === id);
  // Once its row has left the page, the one that took its place is the next.
  const [place, setPlace] = useState(index);
  if (index >= 0 && index !== place) setPlace(index);
  const previous = rows[place - 1];
  const next = rows[index < 0 ? place : place + 1];

  function onKeyDown({ key, target, ctrlKey, metaKey }: KeyboardEvent): void {
    if (ctrlKey || metaKey || (target as Element).closest("input, textarea, select")) return;
    const row = key === "j" ? next : key === "k" ? previous : undefined;
    if (row) onOpen(row.id);
  }
  const step = (label: string, row: RowView | undefined, icon: ReactNode): ReactNode => (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={!row}
      onClick={() => row && onOpen(row.id)}
      className="icon-button aria-disabled:opacity-40"
    >
      {icon}
    </button>
  );
  return (
    <Dialog bare shape="drawer" title="Row" onClose={() => onOpen(undefined)}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it takes the keys of the controls within it */}
      <div onKeyDown={onKeyDown}>
        <header className="sticky top-0 z-10 flex items-center gap-1 bg-surface py-3 pr-3 pl-5">
          <h2 className="flex-1 text-base font-semibold">Row {id}</h2>
          {step("Next row", next, <ChevronDown />)}
          {step("Previous row", previous, <ChevronUp />)}
          <button type="button" aria-label="Close" onClick={() => onOpen(undefined)} className="icon-button">
            <X />
          </button>
        </header>
        <Contents key={id} id={id} />
      </div>
    </Dialog>
  );
}
