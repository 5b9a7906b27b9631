"use client";

import { Eye, Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";
import type { MaskChange } from "@/lib/model/views/quarantine";

/** A column's name, and the button that clears it or masks it again. */
export function ColumnHeading(now: MaskChange): ReactNode {
  const { column, masked } = now;
  const [asking, setAsking] = useState(false);
  const { send, busy, error } = useApi();
  const verb = masked ? "Clear" : "Mask";
  async function change(): Promise<void> {
    setAsking(!(await send("PATCH", "/api/v1/quarantine/columns", { ...now, masked: !masked })));
  }
  return (
    <>
      <button
        type="button"
        aria-label={`${verb} ${column}`}
        title={`${verb} ${column}`}
        disabled={busy}
        onClick={() => setAsking(true)}
        className="flex items-center gap-1.5 font-mono hover:text-ink disabled:opacity-50 [&_svg]:size-3"
      >
        <span className="max-w-56 truncate">{column}</span>
        {masked ? <Lock /> : <Eye className="text-accent" />}
      </button>
      {asking && (
        <Dialog title={`${verb} ${column}?`} onClose={() => setAsking(false)}>
          <p className="text-sm text-muted">
            {masked
              ? "The owning team's stewards, and admins, will see its values in all of this dataset's quarantined rows, now and in future. Clear only a column that holds no personal data."
              : "Its values will be hidden from everyone again."}{" "}
            The audit log records this.
          </p>
          {error && <Notice tone="bad">{error}</Notice>}
          <div className="flex justify-end gap-2 text-sm">
            <Button onClick={() => setAsking(false)}>Cancel</Button>
            <Button variant="primary" busy={busy} onClick={change}>
              {verb} column
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
