"use client";

import { Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useApi } from "@/components/ui/use-api";

export function PauseButton({ path, isPaused }: { path: string; isPaused: boolean }): ReactNode {
  const { send, busy, error } = useApi();
  return (
    <>
      {error && (
        <span role="alert" className="text-bad">
          {error}
        </span>
      )}
      <Button busy={busy} onClick={() => send("PATCH", path, { paused: !isPaused })}>
        {!busy && (isPaused ? <Play /> : <Pause />)}
        {isPaused ? "Resume" : "Pause"}
      </Button>
    </>
  );
}
