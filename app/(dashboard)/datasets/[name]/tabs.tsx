import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { OlderData } from "@/components/charts/older-data";
import { ContractHistory } from "@/components/contract/history";
import { ContractText, NoContract } from "@/components/contract/text";
import { CheckHistory } from "@/components/dataset/check-history";
import { Checks } from "@/components/dataset/checks";
import { PAGE_ROWS } from "@/components/dataset/page-size";
import { LatestReconciliations } from "@/components/dataset/reconciliation";
import { RunPanel } from "@/components/dataset/run-panel";
import { Runs } from "@/components/dataset/runs";
import { Downstream } from "@/components/dataset/surroundings";
import { Verdict } from "@/components/dataset/verdict";
import { may } from "@/lib/model/actor";
import { isSluiceError } from "@/lib/model/errors";
import { DEFAULT_DROP_LIMIT } from "@/lib/model/health/checks";
import { orNotFound } from "@/lib/pages/request";
import { listResults } from "@/lib/services/checks/list-results";
import { listContracts } from "@/lib/services/contracts/list";
import { readContract } from "@/lib/services/contracts/read";
import { readHistory } from "@/lib/services/datasets/history";
import { listRuns } from "@/lib/services/runs/list";
import { readRun } from "@/lib/services/runs/read";
import { ApprovedVersionSection } from "./approved-version";
import { CatalogSection } from "./catalog";
import { DiffsSection } from "./diffs";
import { GateSection } from "./gate";
import { IncidentSection } from "./incident";
import { LedgerSection } from "./ledger";
import { MonitorsSection } from "./monitors";
import { NamesakesSection } from "./namesakes";
import { PromotionSection } from "./promotion";
import { RunbookSection } from "./runbook";
import { ScheduleSection } from "./schedule";
import { StreamSection } from "./stream";
import type { TabProps } from "./tab-props";

const RECENT_RUNS = 20;
const RESULTS_CHARTED = 250;
const RESULTS_LISTED = 7;
const VERSIONS_LISTED = 10;

export async function OverviewTab(props: TabProps): Promise<ReactNode> {
  const { actor, dataset, query, links } = props;
  const { name, environment } = dataset;
  const history = await readHistory(actor, { ...query, name });
  const runs = await listRuns(actor, { name, environment, limit: RECENT_RUNS, problemsOnly: true });
  return (
    <>
      <OlderData range={history.range} newest={dataset.lastRunAt} />
      <IncidentSection {...props} />
      <div className="grid gap-4 lg:grid-cols-[minmax(0,5fr)_minmax(0,3fr)]">
        <Verdict dataset={dataset} runs={runs.items} links={links} />
        <Downstream dataset={dataset} links={links} />
      </div>
      <NamesakesSection {...props} />
      <CatalogSection {...props} />
      <StreamSection {...props} />
      <GateSection {...props} />
      <LatestReconciliations checks={dataset.checks} links={links} />
      <MonitorsSection {...props} history={history} />
      <Checks dataset={dataset} query={query} links={links} />
      <LedgerSection {...props} />
      <DiffsSection {...props} />
      <RunbookSection {...props} />
    </>
  );
}

export async function CheckTab(props: TabProps): Promise<ReactNode> {
  const { actor, dataset, query, links } = props;
  const check = [...dataset.checks, ...dataset.retiredChecks].find(({ name }) => name === query.check) ?? notFound();
  const asked = { ...query, name: dataset.name, check: check.name };
  const charted = await listResults(actor, { ...asked, cursor: undefined, limit: RESULTS_CHARTED });
  const listed = await listResults(actor, { ...asked, limit: RESULTS_LISTED });
  return (
    <>
      <OlderData range={charted.range} newest={charted.items[0]?.at ?? check.at} />
      <CheckHistory
        {...{ dataset, check, charted, listed, links }}
        isFirstPage={!query.cursor}
        mayEdit={may(actor, "editor")}
      />
      <PromotionSection {...props} />
      <RunbookSection {...props} />
      <Checks dataset={dataset} query={query} links={links} />
    </>
  );
}

export async function ContractTab(props: TabProps): Promise<ReactNode> {
  const { actor, dataset, query, links } = props;
  const { name, environment } = dataset;
  const { version, historyFrom = 0 } = query;
  const contract = await readContract(actor, { name, environment, version }).catch((error: unknown) => {
    // A run record may name a version whose text was never sent.
    if (!isSluiceError(error) || error.code !== "not_found") throw error;
  });
  const history = await listContracts(actor, { name, environment, cursor: historyFrom, limit: VERSIONS_LISTED });
  const text = contract ? (
    <ContractText contract={contract} links={links} />
  ) : (
    <NoContract name={name} version={version} />
  );
  if (history.items.length === 0) return text;
  return (
    <>
      <ApprovedVersionSection {...props} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]">
        {text}
        <ContractHistory page={history} shown={contract?.number} isFirstPage={historyFrom === 0} links={links} />
      </div>
    </>
  );
}

export async function RunsTab(props: TabProps): Promise<ReactNode> {
  const { actor, dataset, query, links } = props;
  const { name, environment, dropLimit } = dataset;
  const page = await listRuns(actor, { ...query, name, limit: PAGE_ROWS, problemsOnly: true });
  // A day with one run leads straight to it.
  const id = query.run ?? (query.day && page.items.length === 1 ? page.items[0]?.id : undefined);
  const run = id && (await orNotFound(readRun(actor, { name, environment, id })));
  return (
    <>
      {run && <RunPanel run={run} dataset={dataset} start={query.checksFrom ?? 0} links={links} />}
      <ScheduleSection {...props} />
      <Runs page={page} dropLimit={dropLimit ?? DEFAULT_DROP_LIMIT} query={{ ...query, run: id }} links={links} />
    </>
  );
}
