import { Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PositionPager } from "@/components/ui/position-pager";
import { Badge, STATES, StateBadge } from "@/components/ui/status";
import { Table } from "@/components/ui/table";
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

const NOTHING = <span className="text-muted">–</span>;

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

function Row({ table, schema, mayEdit }: { table: TableView; schema: SchemaView; mayEdit: boolean }): ReactNode {
  const { name, dataset, kind, health, method, how, changedAt, everyMinutes, everyBecause, finding } = table;
  const environment = schema.environment !== DEFAULT_ENVIRONMENT && schema.environment;
  const remark = schema.error && health === "unknown" ? table.problem : remarkOn(table);
  return (
    <tr>
      <td className="w-full sm:min-w-56">
        <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
          <div className="min-w-0 flex-1 basis-40">
            <Link href={datasetLink(dataset, { environment })} className="font-medium wrap-anywhere hover:underline">
              {name}
            </Link>{" "}
            {kind !== "table" && <Badge>{kind}</Badge>}
            {remark && <p className="text-xs text-muted wrap-anywhere">{remark}</p>}
          </div>
          {finding && mayEdit && <AcceptButton table={table} environment={schema.environment} />}
        </div>
      </td>
      <td>
        <StateBadge state={health} />
      </td>
      <td className="numeric max-sm:hidden">
        <RowCount {...table} />
      </td>
      <td className="whitespace-nowrap text-muted max-md:hidden" title={how ?? undefined}>
        {METHOD_WORDS[method]}
      </td>
      <td className="whitespace-nowrap text-muted max-lg:hidden">
        {changedAt ? <Ago time={changedAt} /> : method === "none" ? NOTHING : "None seen"}
      </td>
      <td className="whitespace-nowrap text-muted max-lg:hidden" title={`Because ${everyBecause}`}>
        {everyWords(everyMinutes)}
      </td>
    </tr>
  );
}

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
        <Table label="Tables">
          <thead>
            <tr>
              <th>Table</th>
              <th>Health</th>
              <th className="numeric max-sm:hidden">Rows</th>
              <th className="max-md:hidden">Counted by</th>
              <th className="max-lg:hidden">Last change</th>
              <th className="max-lg:hidden">Looked at</th>
            </tr>
          </thead>
          <tbody>
            {list.items.map((table) => (
              <Row key={table.name} {...{ table, schema, mayEdit }} />
            ))}
          </tbody>
        </Table>
      )}
      <PositionPager {...query} total={list.total} linkTo={(cursor) => schemaLink(schema.id, { ...filters, cursor })} />
    </Card>
  );
}
