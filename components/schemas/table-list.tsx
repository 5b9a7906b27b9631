import { Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { type Column, DataTable, NOTHING } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import { NameLink } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { Badge, STATES, StateBadge } from "@/components/ui/status";
import { SelectFilter, TextFilter } from "@/components/ui/url-filter";
import { formatCount, formatTime } from "@/lib/model/format";
import { needsAttention } from "@/lib/model/health/tally";
import { datasetLink } from "@/lib/model/links";
import { DEFAULT_ENVIRONMENT } from "@/lib/model/names";
import { describeChanges } from "@/lib/model/schemas/columns";
import { COUNT_METHODS, schemaLink } from "@/lib/model/schemas/vocabulary";
import type { SchemaView, TableFilter, TableList, TableView } from "@/lib/model/views/schemas";
import { HEALTHS } from "@/lib/model/vocabulary";
import { AcceptButton } from "./accept-button";
import { everyWords, METHOD_WORDS } from "./wording";

function remarkOn({
  finding,
  retiresAt,
  columnChanges,
  problem,
  health,
  because,
  kind,
  method,
  how,
}: TableView): string | null {
  if (retiresAt) return `Dropped. It is retired on ${formatTime(retiresAt)}.`;
  if (finding) return `Columns: ${describeChanges(columnChanges)}.`;
  if (problem || needsAttention(health)) return problem ?? because;
  return kind === "table" && method === "none" ? how : null;
}

export function RowCount({ rows, method, finding }: TableView): ReactNode {
  return rows === null || finding === "dropped" ? NOTHING : `${method === "estimate" ? "≈ " : ""}${formatCount(rows)}`;
}

function Named({ table, schema, mayEdit }: { table: TableView; schema: SchemaView; mayEdit: boolean }): ReactNode {
  const { name, dataset, kind, health, finding } = table;
  const environment = schema.environment !== DEFAULT_ENVIRONMENT && schema.environment;
  const remark = schema.error && health === "unknown" ? table.problem : remarkOn(table);
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
      <div className="min-w-0 flex-1 basis-40">
        <NameLink href={datasetLink(dataset, { environment })}>{name}</NameLink>{" "}
        {kind !== "table" && <Badge>{kind}</Badge>}
        {remark && <p className="text-xs text-muted wrap-anywhere">{remark}</p>}
      </div>
      {finding && mayEdit && <AcceptButton table={table} environment={schema.environment} />}
    </div>
  );
}

const ASIDE = "whitespace-nowrap text-muted";
const FIGURES: Column<TableView>[] = [
  { heading: "Health", cell: ({ health }) => <StateBadge state={health} /> },
  { heading: "Rows", numeric: true, from: "md", cell: RowCount },
  {
    heading: "Counted by",
    from: "2xl",
    className: ASIDE,
    cell: ({ method, how }) => <span title={how ?? undefined}>{METHOD_WORDS[method]}</span>,
  },
  {
    heading: "Last change",
    from: "2xl",
    className: ASIDE,
    cell: ({ changedAt, method }) => (changedAt ? <Ago time={changedAt} /> : method === "none" ? NOTHING : "None seen"),
  },
  {
    heading: "Looked at",
    from: "4xl",
    className: ASIDE,
    cell: ({ everyMinutes, everyBecause }) => <span title={`Because ${everyBecause}`}>{everyWords(everyMinutes)}</span>,
  },
];

interface TablesCardProps {
  schema: SchemaView;
  list: TableList;
  query: TableFilter;
  mayEdit: boolean;
}

function NoTables({ schema: { looking, error, include, tables } }: { schema: SchemaView }): ReactNode {
  if (tables > 0) return <EmptyState icon={Table2} title="No table fits these filters" />;
  if (looking) return <EmptyState icon={Table2} title="Looking for its tables" />;
  if (error) return <EmptyState icon={Table2} title="Its tables are not known yet" />;
  return (
    <EmptyState icon={Table2} title="No tables">
      {include.length > 0 ? `None is named like ${include.join(", ")}.` : "It has none, or the patterns leave all out."}{" "}
      New ones are picked up within an hour.
    </EmptyState>
  );
}

export function TablesCard({ schema, list, query, mayEdit }: TablesCardProps): ReactNode {
  const { limit: _, ...filters } = query;
  return (
    <Card flush>
      {schema.tables > 0 && (
        <div className="flex flex-wrap gap-2 border-b px-4 py-3">
          <TextFilter name="search" label="Find a table" />
          <SelectFilter
            name="health"
            label="Any health"
            options={HEALTHS.map((value) => ({ value, label: STATES[value].label }))}
          />
          <SelectFilter
            name="method"
            label="Any count"
            options={COUNT_METHODS.map((value) => ({ value, label: METHOD_WORDS[value] }))}
          />
        </div>
      )}
      {list.total === 0 ? (
        <NoTables schema={schema} />
      ) : (
        <DataTable
          label="Tables"
          rows={list.items}
          keyOf={({ name }) => name}
          columns={[
            { heading: "Table", className: "w-full", cell: (table) => <Named {...{ table, schema, mayEdit }} /> },
            ...FIGURES,
          ]}
        />
      )}
      <PositionPager {...query} total={list.total} linkTo={(cursor) => schemaLink(schema.id, { ...filters, cursor })} />
    </Card>
  );
}
