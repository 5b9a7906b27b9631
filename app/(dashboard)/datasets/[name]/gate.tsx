import type { ReactNode } from "react";
import { GateCard } from "@/components/gate/gate-card";
import { mayDecideFor } from "@/lib/model/ownership";
import { readGate } from "@/lib/services/gate/read";
import { readGateSettings } from "@/lib/services/gate/settings";
import type { TabProps } from "./tab-props";

export async function GateSection({ actor, dataset, links }: TabProps): Promise<ReactNode> {
  const asked = { name: dataset.key, environment: dataset.environment };
  const gate = await readGate(actor, { ...asked, inputs: false });
  const settings = mayDecideFor(actor, dataset.owner) ? await readGateSettings(actor, asked) : undefined;
  return <GateCard dataset={dataset} gate={gate} settings={settings} links={links} />;
}
