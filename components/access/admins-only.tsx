import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";

export function AdminsOnly(): ReactNode {
  return (
    <Card>
      <EmptyState icon={Lock} title="Only admins see this page">
        Ask an admin to make the change, or to give you the role.
      </EmptyState>
    </Card>
  );
}
