import type { ReactNode } from "react";
import { StateBadge } from "@/components/ui/status";

export function Verdict({ equal }: { equal: boolean }): ReactNode {
  return <StateBadge state={equal ? "pass" : "fail"} label={equal ? "Equal" : "Different"} />;
}
