import clsx from "clsx";
import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { LinkedText } from "@/components/ui/linked-text";
import type { CheckView } from "@/lib/model/views/dataset";

export function needsAction({ status }: Pick<CheckView, "status">): boolean {
  return status === "fail" || status === "error" || status === "warn";
}

interface RunbookStepProps {
  step: string;
  /** Where the check is not named beside it. */
  check?: string | null;
  className?: string;
}

export function RunbookStep({ step, check, className }: RunbookStepProps): ReactNode {
  return (
    <p className={clsx("whitespace-pre-line wrap-anywhere", className)}>
      <BookOpen className="mr-1.5 inline size-[1.05em] align-[-0.15em] text-muted" />
      <span className="font-medium">{check ? `First step for ${check}: ` : "First step: "}</span>
      <LinkedText text={step.trim()} />
    </p>
  );
}
