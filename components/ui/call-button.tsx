"use client";

import type { ReactNode } from "react";
import { Button } from "./button";
import { useApi } from "./use-api";

interface CallButtonProps {
  method: "POST" | "PATCH";
  path: string;
  body?: object;
  icon?: ReactNode;
  /** What it started is still going on. */
  isUnderWay?: boolean;
  children: ReactNode;
}

/** Makes one API call without asking, and says beside itself why it failed. */
export function CallButton({ method, path, body, icon, isUnderWay, children }: CallButtonProps): ReactNode {
  const { send, busy, error } = useApi();
  const isBusy = busy || isUnderWay;
  return (
    <>
      {error && (
        <span role="alert" className="text-bad">
          {error}
        </span>
      )}
      <Button busy={isBusy} onClick={() => send(method, path, body)}>
        {!isBusy && icon}
        {children}
      </Button>
    </>
  );
}
