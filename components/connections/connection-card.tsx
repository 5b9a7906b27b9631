import type { ReactNode } from "react";
import { Ago } from "@/components/ui/ago";
import { Card } from "@/components/ui/card";
import { Copyable } from "@/components/ui/copyable";
import { Notice } from "@/components/ui/notice";
import { BackLink } from "@/components/ui/page-header";
import type { ConnectionView } from "@/lib/model/views/connections";
import { RemoveButton, TestButton } from "./actions";
import { ConnectionDialog } from "./connection-dialog";
import { ENGINE_SPECS } from "./engines";
import { EngineIcon, TestBadge } from "./parts";
import { CONNECTIONS_PAGE } from "./paths";

function Origin({ variable, stored, hasSecret }: ConnectionView): ReactNode {
  if (variable)
    return (
      <>
        Read-only, from <code className="font-mono">{variable}</code>
      </>
    );
  return (
    <>
      Saved by {stored?.by} <Ago time={stored?.at ?? null} />,{" "}
      {hasSecret ? "with an encrypted secret" : "with no secret"}
    </>
  );
}

export function ConnectionCard({ connection }: { connection: ConnectionView }): ReactNode {
  const { name, engine, address, variable, stored, fault, lastTest } = connection;
  return (
    <div>
      <BackLink href={CONNECTIONS_PAGE} label="All connections" />
      <Card>
        <div className="grid gap-3">
          <header className="flex flex-wrap items-center justify-between gap-3">
            <div className="flex min-w-0 items-center gap-3">
              <EngineIcon engine={engine} />
              <div className="min-w-0 wrap-anywhere">
                <div className="flex flex-wrap items-center gap-x-2">
                  <h2 className="text-base font-semibold">{name}</h2>
                  <TestBadge connection={connection} />
                </div>
                <p className="text-xs text-muted">
                  {engine && `${ENGINE_SPECS[engine].label} · `}
                  <Origin {...connection} />
                </p>
              </div>
            </div>
            <div className="flex flex-wrap items-center gap-2">
              <TestButton name={name} />
              {!variable && <ConnectionDialog connection={connection} />}
              {stored && <RemoveButton connection={connection} />}
            </div>
          </header>
          {address && <Copyable text={address} />}
          {fault && <Notice tone="bad">{fault}</Notice>}
          {lastTest && (
            <Notice tone={lastTest.ok ? "good" : "bad"}>
              {lastTest.sentence}{" "}
              <span className="text-muted">
                Tested <Ago time={lastTest.at} />.
              </span>
            </Notice>
          )}
          {variable && stored && (
            <Notice tone="warn">
              {stored.by} also saved a connection of this name. It is not used while the variable is set.
            </Notice>
          )}
        </div>
      </Card>
    </div>
  );
}
