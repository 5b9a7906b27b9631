"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { CallButton } from "@/components/ui/call-button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { useAttempt } from "@/components/ui/use-attempt";
import { formatList } from "@/lib/model/format";
import type { ConnectionView } from "@/lib/model/views/connections";
import { CONNECTIONS_PAGE, connectionApiPath } from "./paths";

const USES_NAMED = 5;

export function TestButton({ name }: { name: string }): ReactNode {
  return (
    <CallButton method="POST" path={`${connectionApiPath(name)}/test`}>
      Test
    </CallButton>
  );
}

export function RemoveButton({
  connection: { name, engine, variable, uses },
}: {
  connection: ConnectionView;
}): ReactNode {
  const router = useRouter();
  const { attempt, busy, failure } = useAttempt();
  const [isAsking, setAsking] = useState(false);
  const users = variable ? [] : [...new Set(uses.map(({ by }) => by))];

  async function remove(): Promise<void> {
    const body = { force: users.length > 0 };
    if (await attempt(() => callApi({ method: "DELETE", path: connectionApiPath(name), body })))
      router.push(CONNECTIONS_PAGE);
    // After a refusal, this brings in a use that began since the page was drawn.
    router.refresh();
  }

  return (
    <>
      <Button variant="quiet" onClick={() => setAsking(true)}>
        {variable ? "Remove the saved one" : "Remove"}
      </Button>
      {isAsking && (
        <Dialog title={`Remove ${name}?`} onClose={() => setAsking(false)}>
          {users.length > 0 && (
            <Notice tone="warn">
              It is in use by {formatList(users, USES_NAMED)}. Checks on it will end in errors until there is a
              connection of this name again.{engine === "databricks" && " Its pulls are removed with it."}
            </Notice>
          )}
          <p className="text-muted">
            {users.length === 0 && "Nothing uses it. "}Its address and its secret are deleted, and this cannot be
            undone.
          </p>
          {failure && <Notice tone="bad">{failure.message}</Notice>}
          <div className="flex justify-end gap-2">
            <Button onClick={() => setAsking(false)}>Cancel</Button>
            <Button variant={users.length > 0 ? "danger" : "primary"} busy={busy} onClick={remove}>
              {users.length > 0 ? "Remove anyway" : "Remove"}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
