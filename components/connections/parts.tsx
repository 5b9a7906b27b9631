import { CircleHelp } from "lucide-react";
import type { ReactNode } from "react";
import { StateBadge } from "@/components/ui/status";
import type { ConnectionView } from "@/lib/model/views/connections";
import { ENGINE_SPECS } from "./engines";

export function EngineIcon({ engine }: Pick<ConnectionView, "engine">): ReactNode {
  const Icon = engine ? ENGINE_SPECS[engine].Icon : CircleHelp;
  return <Icon className="size-8 shrink-0 rounded-md bg-sunken p-2 text-muted" />;
}

export function TestBadge({ connection: { fault, lastTest } }: { connection: ConnectionView }): ReactNode {
  if (fault) return <StateBadge state="fail" label="Bad URL" />;
  if (!lastTest) return <StateBadge state="unmonitored" label="Not tested" />;
  return lastTest.ok ? (
    <StateBadge state="pass" label="Test passed" />
  ) : (
    <StateBadge state="fail" label="Test failed" />
  );
}
