"use client";

import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { Notice } from "./notice";
import { useApi } from "./use-api";

interface ConfirmButtonProps {
  label: string;
  question: string;
  /** What will happen. */
  children: ReactNode;
  method: "POST" | "PATCH" | "DELETE";
  path: string;
  body?: object;
  variant?: ComponentProps<typeof Button>["variant"];
  /** Where to go afterwards, when the call removes what the page shows. */
  leaveFor?: string;
}

/** Asks, then makes one API call. */
export function ConfirmButton({
  label,
  question,
  children,
  method,
  path,
  body,
  variant,
  leaveFor,
}: ConfirmButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const { send, busy, error } = useApi(leaveFor);
  return (
    <>
      <Button variant={variant} busy={busy && !asking} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && (
        <Dialog title={question} onClose={() => setAsking(false)}>
          <p className="text-muted">{children}</p>
          {error && <Notice tone="bad">{error}</Notice>}
          <div className="flex justify-end gap-2">
            <Button onClick={() => setAsking(false)}>Cancel</Button>
            <Button variant="primary" busy={busy} onClick={async () => setAsking(!(await send(method, path, body)))}>
              {label}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
