"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";

export function LoadSampleButton(): ReactNode {
  const { send, busy, error } = useApi();
  return (
    <>
      <Button busy={busy} onClick={() => send("POST", "/api/v1/sample")}>
        {busy ? "Loading sample data" : "Load sample data"}
      </Button>
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}
