import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { ROW_STATES } from "@/components/quarantine/states";
import { Quoted } from "@/components/quarantine/value";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Segmented } from "@/components/ui/tabs";
import { SelectFilter, TextFilter, useSetQuery } from "@/components/ui/url-filter";
import { formatCount } from "@/lib/model/format";
import { quarantineLink } from "@/lib/model/links";
import type { PageFilter, QueuePageQuery } from "@/lib/model/views/quarantine-page";
import type { RowView } from "@/lib/model/views/quarantine-rows";
import { QUARANTINE_STATES } from "@/lib/model/vocabulary";
import { isOffered, useDesk } from "./desk";

const AGES = [
  ["newerThan=1d", "Under a day old"],
  ["newerThan=7d", "Under a week old"],
  ["olderThan=1d", "Over a day old"],
  ["olderThan=7d", "Over a week old"],
  ["olderThan=30d", "Over 30 days old"],
];

const REPAIRED = [
  { value: "true", label: "Repaired" },
  { value: "false", label: "Not repaired" },
];

export function isNarrowed({ state, ...criteria }: PageFilter): boolean {
  return Object.values(criteria).some((criterion) => criterion !== undefined);
}

function options(values: string[]): { value: string; label: string }[] {
  return Array.from(new Set(values), (value) => ({ value, label: value }));
}

function AgeFilter({ query: { olderThan, newerThan } }: { query: QueuePageQuery }): ReactNode {
  const setQuery = useSetQuery();
  const chosen = [olderThan && `olderThan=${olderThan}`, newerThan && `newerThan=${newerThan}`]
    .filter(Boolean)
    .join("&");
  const typed = [olderThan && `Over ${olderThan}`, newerThan && `Under ${newerThan}`].filter(Boolean).join(", ");
  return (
    <Select
      aria-label="Any age"
      value={chosen}
      onChange={({ target }) =>
        setQuery({
          olderThan: undefined,
          newerThan: undefined,
          ...Object.fromEntries(new URLSearchParams(target.value)),
        })
      }
    >
      <option value="">Any age</option>
      {chosen && !AGES.some(([value]) => value === chosen) && <option value={chosen}>{typed}</option>}
      {AGES.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </Select>
  );
}

function Chip({ name, onRemove, children }: { name: string; onRemove(): void; children: ReactNode }): ReactNode {
  return (
    <span className="flex min-h-8 min-w-0 items-center gap-1 rounded-md bg-accent-soft pl-2.5 wrap-anywhere">
      <span>
        {name} {children}
      </span>
      <button type="button" aria-label={`Remove the filter on ${name}`} onClick={onRemove} className="icon-button">
        <X />
      </button>
    </span>
  );
}

export function StateChoices({ query, filter }: { query: QueuePageQuery; filter: PageFilter }): ReactNode {
  const { counts } = useDesk().queue;
  const mayMix = Boolean(query.run || query.batch || query.action);
  const linkTo = (state?: string): string => quarantineLink(query.dataset, { ...query, row: undefined, state });
  const choices = QUARANTINE_STATES.filter(
    (state) => state === filter.state || state === "pending" || counts[state] > 0,
  ).map((state) => ({
    label: (
      <>
        {ROW_STATES[state].label}{" "}
        {!query.batch && !query.action && (
          <span className="font-normal text-muted tabular-nums">{formatCount(counts[state])}</span>
        )}
      </>
    ),
    href: linkTo(state === "pending" && !mayMix ? undefined : state),
    current: state === filter.state,
  }));
  const any = mayMix ? [{ label: "Any state", href: linkTo(), current: !filter.state }] : [];
  return <Segmented label="State" choices={[...any, ...choices]} />;
}

interface FiltersProps {
  query: QueuePageQuery;
  filter: PageFilter;
  rows: RowView[];
  onDropValue(column: string): void;
  onClear(): void;
}

export function Filters({ query, filter, rows, onDropValue, onClear }: FiltersProps): ReactNode {
  const { queue, columns, begin } = useDesk();
  const setQuery = useSetQuery();
  const { dataset, environment, batch, action } = query;
  // Only pending rows are tallied, so other states offer what is on the page.
  const reasons = [...queue.reasons.map(({ name }) => name), ...rows.flatMap((row) => row.reasons)];
  const runs = [...queue.runs.map(({ id }) => id), ...rows.map((row) => row.run)];
  const people = queue.assignees.map(({ email, name }) => ({
    value: email,
    label: email === queue.me ? "Assigned to me" : name,
  }));
  return (
    <div className="flex flex-wrap items-center gap-2 px-4 pb-3 max-sm:[&>select]:basis-2/5 max-sm:[&>select]:grow sm:[&>input]:w-44 sm:[&>select]:max-w-36">
      <SelectFilter name="reason" label="Any reason" options={options(reasons)} />
      <SelectFilter name="run" label="Any run" options={options(runs)} />
      <AgeFilter query={query} />
      <SelectFilter
        name="assignee"
        label="Any assignee"
        options={[{ value: "nobody", label: "Unassigned" }, ...people]}
      />
      {(isOffered("repair", queue) || query.repaired) && (
        <SelectFilter name="repaired" label="Repaired or not" options={REPAIRED} />
      )}

      {columns.some(({ masked }) => !masked) && (
        <Button aria-label="Filter by a value" onClick={() => begin({ kind: "filter" })}>
          <Plus />
          Value
        </Button>
      )}
      <TextFilter name="origin" label="Origin or file name" />
      {Object.entries(filter.values ?? {}).map(([column, value]) => (
        <Chip key={column} name={column} onRemove={() => onDropValue(column)}>
          is <Quoted value={value} className="bg-surface" />
        </Chip>
      ))}
      {batch && (
        <Chip name="Batch" onRemove={() => setQuery({ batch: undefined })}>
          {batch}
        </Chip>
      )}
      {action !== undefined && (
        <Chip name="Action" onRemove={() => setQuery({ action: undefined })}>
          {action}
        </Chip>
      )}
      {isNarrowed(filter) && (
        <Link href={quarantineLink(dataset, { environment })} scroll={false} onClick={onClear} className="link">
          Remove the filters
        </Link>
      )}
    </div>
  );
}
