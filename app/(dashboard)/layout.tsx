import type { ReactNode } from "react";
import { KeepFresh } from "@/components/shell/keep-fresh";
import { SampleBanner } from "@/components/shell/sample-banner";
import { Sidebar } from "@/components/shell/sidebar";
import { may } from "@/lib/model/actor";
import { currentActor } from "@/lib/pages/request";
import { hasSample } from "@/lib/services/sample/load";
import { listEnvironments } from "@/lib/services/system/environments";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await currentActor();
  const environments = (await listEnvironments(actor)).items.map(({ name }) => name);
  return (
    <div className="flex min-h-dvh flex-col md:flex-row">
      <a href="#page" className="sr-only z-30 rounded-md bg-surface focus:not-sr-only focus:absolute focus:p-3">
        Skip to the page
      </a>
      <Sidebar
        user={{ name: actor.name, role: actor.role }}
        environment={actor.environment}
        environments={environments}
      />
      <div className="min-w-0 flex-1">
        {(await hasSample(actor, {})) && <SampleBanner canRemove={may(actor, "editor")} />}
        <main id="page" className="mx-auto flex max-w-360 flex-col gap-4 p-4 md:p-6">
          {children}
        </main>
        <KeepFresh />
      </div>
    </div>
  );
}
