"use client";

import { Download, FileText } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copyable";
import { Dialog } from "@/components/ui/dialog";

/** The report is shown before it is copied, since it may hold values that its readers could not see here. */
export function ReportButton({ id, markdown }: { id: number; markdown: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const source = useId();
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <FileText />
        Markdown report
      </Button>
      {isOpen && (
        <Dialog title="Markdown report" shape="wide" onClose={() => setOpen(false)}>
          <p className="text-muted">For a pull request or a release review. It holds the values that you see here.</p>
          <pre
            id={source}
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
            tabIndex={0}
            className="max-h-96 overflow-auto rounded-md border bg-sunken p-3 font-mono text-xs whitespace-pre-wrap wrap-anywhere"
          >
            {markdown}
          </pre>
          <div className="flex justify-end gap-2">
            <a href={`/api/v1/diffs/${id}/report.md`} className={buttonClass()}>
              <Download />
              Download
            </a>
            <CopyButton source={source} className={`${buttonClass()} after:content-[attr(aria-label)]`} />
          </div>
        </Dialog>
      )}
    </>
  );
}
