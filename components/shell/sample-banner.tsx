"use client";

import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useApi } from "@/components/ui/use-api";

export function SampleBanner({ canRemove }: { canRemove: boolean }): ReactNode {
  const { send, busy, error } = useApi();
  const router = useRouter();

  async function remove(): Promise<void> {
    // The open page may be about a dataset that is gone.
    if (await send("DELETE", "/api/v1/sample")) router.push("/");
  }

  return (
    <aside
      aria-label="Sample data"
      className="flex flex-wrap items-center gap-x-2 border-b bg-accent-soft px-4 py-1.5 text-xs md:px-6"
    >
      <FlaskConical className="size-3.5 text-accent" />
      <p>{error ?? "Datasets whose names start with “demo.” are sample data."}</p>
      {canRemove && (
        <button type="button" disabled={busy} onClick={remove} className="link font-medium">
          {busy ? "Removing…" : "Remove sample data"}
        </button>
      )}
    </aside>
  );
}
