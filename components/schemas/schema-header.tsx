import type { ReactNode } from "react";
import { connectionLink } from "@/components/connections/paths";
import { HealthBar } from "@/components/dataset-list/health-bar";
import { PauseButton } from "@/components/schedule/pause-button";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Stat, StatRow } from "@/components/ui/stat";
import { counted, formatCount, formatTime } from "@/lib/model/format";
import { schemaApiPath, schemaLink } from "@/lib/model/schemas/vocabulary";
import type { SchemaView } from "@/lib/model/views/schemas";
import { ChooseTables, FollowLook, LookNowButton, StopButton } from "./actions";

interface SchemaHeaderProps {
  schema: SchemaView;
  mayEdit: boolean;
  isAdmin: boolean;
}

function Figures({ schema: { id, health, tables, findings, methods, lastLook } }: { schema: SchemaView }): ReactNode {
  const figure = (name: "healthy" | "unhealthy" | "unknown"): ReactNode => (
    <Link href={schemaLink(id, { health: name })} className="hover:underline">
      {formatCount(health[name])}
    </Link>
  );
  return (
    <Card>
      <StatRow>
        <Stat label="Healthy" value={figure("healthy")}>
          of {counted(tables, "table")}
        </Stat>
        <Stat label="Unhealthy" value={figure("unhealthy")}>
          {findings > 0 ? `${counted(findings, "change")} to review` : "No change to review"}
        </Stat>
        <Stat label="Unknown" value={figure("unknown")}>
          {health.unknown > 0 ? "could not be read" : "None failed to be read"}
        </Stat>
        <Stat label="Counted by the catalog" value={formatCount(methods.catalog + methods.estimate)}>
          {formatCount(methods.scan)} by a scan
          {lastLook && `; the last look took ${counted(lastLook.queries, "query", "queries")}`}
        </Stat>
      </StatRow>
      <HealthBar counts={health} className="mt-3 h-1.5" />
    </Card>
  );
}

export function SchemaHeader({ schema, mayEdit, isAdmin }: SchemaHeaderProps): ReactNode {
  const { id, name, connection, paused, looking, lastLook, nextLookAt, error, learning, tables } = schema;
  const place = (
    <Link href={connectionLink(connection)} className="link">
      {connection}
    </Link>
  );
  return (
    <>
      <PageHeader
        back={{ href: "/schemas", label: "Schemas" }}
        title={name}
        lead={
          <>
            On {isAdmin ? place : connection}.{" "}
            {lastLook && (
              <>
                Looked at <Ago time={lastLook.at} />.{" "}
              </>
            )}
            {looking ? "A look is under way." : nextLookAt && `The next look is on ${formatTime(nextLookAt)}.`}
          </>
        }
        actions={
          mayEdit && (
            <>
              {!paused && <LookNowButton schema={schema} />}
              <PauseButton path={schemaApiPath(id)} isPaused={paused} />
              {isAdmin && <ChooseTables schema={schema} />}
              {isAdmin && <StopButton schema={schema} />}
            </>
          )
        }
      />
      {looking && <FollowLook />}
      {paused && <Notice>Paused. Nothing is looked at, and these checks count for nothing until it is resumed.</Notice>}
      {error && (
        <Notice tone="warn">
          It has not been readable since {formatTime(error.since)}. {error.because}
        </Notice>
      )}
      {tables > 0 && <Figures schema={schema} />}
      {learning > 0 && !paused && !error && (
        <Notice>
          Still learning the usual updates and row counts of {counted(learning, "table")}, which takes about a week.
          Until then, healthy means that a table is there, can be read and has kept its columns.
        </Notice>
      )}
    </>
  );
}
