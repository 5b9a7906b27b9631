"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function PageError({ error }: { error: Error & { digest?: string } }): ReactNode {
  return (
    <main className="pt-[10vh]">
      <EmptyState
        icon={CircleAlert}
        title="This page could not be shown"
        actions={<Button onClick={() => location.reload()}>Try again</Button>}
      >
        {error.digest ? `The server's log has the cause, under ${error.digest}.` : "Check that Sluice is running."}
      </EmptyState>
    </main>
  );
}
