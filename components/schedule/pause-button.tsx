import { Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { CallButton } from "@/components/ui/call-button";

export function PauseButton({ path, isPaused }: { path: string; isPaused: boolean }): ReactNode {
  return (
    <CallButton method="PATCH" path={path} body={{ paused: !isPaused }} icon={isPaused ? <Play /> : <Pause />}>
      {isPaused ? "Resume" : "Pause"}
    </CallButton>
  );
}
