import clsx from "clsx";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Copyable } from "@/components/ui/copyable";
import { Notice } from "@/components/ui/notice";
import { datasetApiPath, withQuery } from "@/lib/model/links";
import type { DatasetView } from "@/lib/model/views/dataset";
import type { EditedContract } from "@/lib/model/views/promotions";

const LINE_STYLES: Record<string, string> = { "+": "bg-good-soft", "-": "bg-bad-soft", "@": "text-muted" };
const HEADER_LINES = 2;

export function ContractDiff({ edit: { file, diff, byHand } }: { edit: EditedContract }): ReactNode {
  return (
    <>
      {byHand.map((change) => (
        <Notice key={change} tone="warn">
          {change}
        </Notice>
      ))}
      {diff && (
        <figure className="overflow-clip rounded-md border font-mono text-xs leading-5">
          <figcaption className="border-b bg-sunken px-3 py-1 wrap-anywhere">{file}</figcaption>
          <pre className="whitespace-pre-wrap wrap-anywhere">
            {diff
              .trimEnd()
              .split(/\r?\n/)
              .slice(HEADER_LINES)
              .map((line, index) => (
                <span key={index} className={clsx("block pr-3 pl-10 -indent-7", LINE_STYLES[line.charAt(0)])}>
                  {line}
                </span>
              ))}
          </pre>
        </figure>
      )}
    </>
  );
}

/** A download, since a copy from the page may change the line endings that the diff has to match. */
export function ApplyDiff({ dataset: { key, environment } }: { dataset: DatasetView }): ReactNode {
  const href = withQuery(datasetApiPath(key, "/approved-contract.diff"), { environment });
  return (
    <div className="flex flex-wrap items-center gap-2">
      <a href={href} download className={buttonClass()}>
        <Download />
        Download the diff
      </a>
      <span className="text-muted">then, in the contract's folder:</span>
      <Copyable text="git apply promotion.diff" />
    </div>
  );
}
