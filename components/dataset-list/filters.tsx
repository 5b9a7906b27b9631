import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { STATES } from "@/components/ui/status";
import { SelectFilter, TextFilter } from "@/components/ui/url-filter";
import { compareText } from "@/lib/model/collections";
import { datasetsLink, NONE } from "@/lib/model/listing";
import type { DatasetFilter, HealthGroups } from "@/lib/model/views/dataset-list";
import { HEALTHS, KINDS } from "@/lib/model/vocabulary";

export interface Facets {
  schemas: HealthGroups;
  owners: HealthGroups;
}

type Option = { value: string; label: string };

const HEALTH_OPTIONS: Option[] = [
  { value: "attention", label: "Needs attention" },
  ...[...HEALTHS, "retired" as const].map((value) => ({ value, label: STATES[value].label })),
];
const KIND_OPTIONS: Option[] = KINDS.map((value) => ({ value, label: `Has ${value} checks` }));
const KIND_HEALTH_OPTIONS: Option[] = [
  { value: "unhealthy", label: "that fail" },
  { value: "unknown", label: "that are unknown" },
  { value: "healthy", label: "that all pass" },
];

function optionsOf({ items }: HealthGroups, none: string): Option[] {
  return items
    .map(({ name }) => ({ value: name ?? NONE, label: name ?? none }))
    .sort((a, b) => compareText(a.value.toLowerCase(), b.value.toLowerCase()));
}

export function isFiltered({ q, health, schema, owner, kind }: DatasetFilter): boolean {
  return Boolean(q ?? health ?? schema ?? owner ?? kind);
}

export function ClearFilters({ query: { environment, sort, order } }: { query: DatasetFilter }): ReactNode {
  return (
    <Link href={datasetsLink({ environment, sort, order })} className={buttonClass("quiet")}>
      Clear filters
    </Link>
  );
}

export function DatasetFilters({ query, schemas, owners }: Facets & { query: DatasetFilter }): ReactNode {
  return (
    <search aria-label="Datasets" className="flex flex-wrap gap-2 max-sm:[&_select]:flex-[40%]">
      <TextFilter name="q" label="Filter by name or owner" />
      <SelectFilter name="health" label="Any health" options={HEALTH_OPTIONS} />
      <SelectFilter name="schema" label="Any schema" options={optionsOf(schemas, "No schema")} />
      <SelectFilter name="owner" label="Any owner" options={optionsOf(owners, "No owner")} />
      <SelectFilter name="kind" label="Any kind of check" options={KIND_OPTIONS} />
      {query.kind && <SelectFilter name="kindHealth" label="in any state" options={KIND_HEALTH_OPTIONS} />}
      {isFiltered(query) && <ClearFilters query={query} />}
    </search>
  );
}
