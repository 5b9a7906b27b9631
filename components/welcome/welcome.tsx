import { DatabaseZap, FlaskConical, type LucideIcon, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { ImportLink } from "@/components/import/import-link";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Copyable } from "@/components/ui/copyable";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { LoadSampleButton } from "./load-sample-button";

function Choice({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-col items-start gap-3 rounded-lg border bg-surface p-5">
      <Icon className="size-9 rounded-lg bg-accent-soft p-2 text-accent" />
      <div className="flex-1">
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="mt-1 text-muted">{children}</p>
      </div>
      {action}
    </div>
  );
}

/** The first screen, until an environment has a dataset. */
export function Welcome({ canImport, isAdmin }: { canImport: boolean; isAdmin: boolean }): ReactNode {
  return (
    <div className="mx-auto grid w-full max-w-5xl gap-4 md:pt-16">
      <header className="mb-2">
        <h1 className="text-2xl font-semibold tracking-tight">Welcome to Sluice</h1>
        <p className="mt-1 text-base text-muted">
          See which tables are healthy, what is being dropped and who is affected, from the files that your pipelines
          already write.
        </p>
      </header>
      {canImport ? (
        <>
          <div className="grid gap-4 lg:auto-cols-fr lg:grid-flow-col">
            <Choice icon={Upload} title="Bring your own" action={<ImportLink />}>
              Drop in dbt's target folder, or results from Databricks, Great Expectations, Soda or OpenLineage. Sluice
              recognises each from its content.
            </Choice>
            {isAdmin && (
              <Choice
                icon={DatabaseZap}
                title="Monitor a database"
                action={
                  <Link href="/schemas" className={buttonClass()}>
                    Monitor a schema
                  </Link>
                }
              >
                Connect PostgreSQL, Trino or Databricks and pick a schema. Sluice watches the freshness, volume and
                columns of all its tables.
              </Choice>
            )}
            <Choice icon={FlaskConical} title="Look around first" action={<LoadSampleButton />}>
              Ninety days of an invented shop, in which a change at the source reaches a finance dashboard. One click
              removes it again.
            </Choice>
          </div>
          <Card
            title="Or from a terminal"
            hint={
              <>
                On this machine the command needs no token. In a clone, <code>sluice</code> is{" "}
                <code>npm run -s sluice --</code>.
              </>
            }
          >
            <Copyable text="sluice import path/to/dbt/target" />
          </Card>
        </>
      ) : (
        <Notice>
          Nothing has been imported into this environment yet. An editor or an admin can import files or load the sample
          data.
        </Notice>
      )}
    </div>
  );
}
