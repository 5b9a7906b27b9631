"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useApi } from "@/components/ui/use-api";
import type { ConnectionView } from "@/lib/model/views/connections";
import { ConnectionForm } from "./connection-form";
import { connectionApiPath, connectionLink } from "./paths";

/** Without a connection, it adds one and goes to its page. */
export function ConnectionDialog({ connection }: { connection?: ConnectionView }): ReactNode {
  const router = useRouter();
  const { send } = useApi();
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);

  function onSaved({ name }: ConnectionView): void {
    close();
    if (!connection) router.push(connectionLink(name));
    // So that its page says whether what was saved works.
    void send("POST", `${connectionApiPath(name)}/test`);
  }

  return (
    <>
      <Button variant={connection ? "secondary" : "primary"} onClick={() => setOpen(true)}>
        {!connection && <Plus />}
        {connection ? "Edit" : "New connection"}
      </Button>
      {isOpen && (
        <Dialog title={connection ? `Edit ${connection.name}` : "New connection"} onClose={close}>
          <ConnectionForm connection={connection} onSaved={onSaved} onCancel={close} />
        </Dialog>
      )}
    </>
  );
}
