import type { ReactNode } from "react";
import { Badge } from "@/components/ui/status";
import type { Permission } from "@/lib/model/actor";
import { ROLE_WORDS } from "./roles";

export function RoleBadge({ role }: { role: Permission }): ReactNode {
  return <Badge tone={ROLE_WORDS[role].tone}>{ROLE_WORDS[role].label}</Badge>;
}
