"use client";

import { MessageSquareText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Copyable } from "@/components/ui/copyable";
import { Dialog } from "@/components/ui/dialog";

export function TellOwners({ message, link }: { message: string; link: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <MessageSquareText />
        Tell the owners
      </Button>
      {isOpen && (
        <Dialog title="Tell the owners" onClose={() => setOpen(false)}>
          <p className="text-muted">Copy this into a chat message.</p>
          <Copyable text={`${message}\n${location.origin}${link}`} />
        </Dialog>
      )}
    </>
  );
}
