import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { counted } from "@/lib/model/format";
import type { TypedHints } from "@/lib/model/import-hints";
import { ImportResult } from "./import-result";
import { RetryForm } from "./retry-form";
import type { Progress, Upload } from "./upload";

export interface Row extends Upload {
  id: number;
  progress: Progress;
}

export function Results({ rows, onRetry }: { rows: Row[]; onRetry(row: Row, hints: TypedHints): void }): ReactNode {
  const count = (step: Progress["step"]): number => rows.filter(({ progress }) => progress.step === step).length;
  const [done, refused, asking] = [count("done"), count("refused"), count("asking")];
  const sentences = [
    `${done} of ${counted(rows.length, "file")} imported.`,
    asking > 0 && `${counted(asking, "file needs", "files need")} more from you.`,
    refused > 0 && `${counted(refused, "file")} refused: nothing from ${refused > 1 ? "them" : "it"} was stored.`,
  ];
  const overview = (
    <Link href="/" className={buttonClass("primary")}>
      See the overview <ArrowRight />
    </Link>
  );
  return (
    <Card flush title="Imports" hint={sentences.filter(Boolean).join(" ")} actions={done > 0 && overview}>
      <ul aria-live="polite">
        {rows.map((row) => {
          const { id, name, file, hints, progress } = row;
          const mayBeHints = progress.step === "refused" && Object.values(hints).some(Boolean);
          const needs = progress.step === "asking" ? progress.needs : [];
          return (
            <ImportResult key={id} name={name} progress={progress}>
              {(needs.length > 0 || mayBeHints) && (
                <RetryForm file={file} needs={needs} sent={hints} onRetry={(given) => onRetry(row, given)} />
              )}
            </ImportResult>
          );
        })}
      </ul>
    </Card>
  );
}
