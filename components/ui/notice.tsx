import clsx from "clsx";
import { CircleAlert, Info } from "lucide-react";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./status";

export function Notice({ tone = "accent", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const Icon = tone === "bad" || tone === "warn" ? CircleAlert : Info;
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex gap-2 rounded-md px-3 py-2", TONES[tone].soft)}
    >
      <Icon className={clsx("mt-0.5 size-4 shrink-0", TONES[tone].text)} />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}
