import { Eye, Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { post } from "@/components/quarantine/calls";
import { useDesk } from "@/components/quarantine/review/desk";
import { RevealReason } from "@/components/quarantine/tasks/masks";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { useAttempt } from "@/components/ui/use-attempt";
import type { Reveal, RowDetail } from "@/lib/model/views/quarantine-rows";

interface RowRevealProps {
  row: RowDetail;
  revealed: boolean;
  onChange(reveal?: Reveal): void;
}

/** Lifts the masks of this one row, for as long as it is open. */
export function RowReveal({ row, revealed, onChange }: RowRevealProps): ReactNode {
  const { queue } = useDesk();
  const [asking, setAsking] = useState(false);
  const { attempt, busy, failure } = useAttempt();
  if (!revealed && !row.columns.some(({ masked }) => masked)) return null;

  async function reveal(fields: FormData): Promise<void> {
    const columns = row.columns.flatMap(({ name, masked, revealed }) => (masked || revealed ? name : []));
    onChange(await callApi(post(queue, "reveal", { columns, ids: [row.id], reason: fields.get("reason") })));
    setAsking(false);
  }

  return (
    <>
      <button
        type="button"
        aria-expanded={asking}
        onClick={() => (revealed ? onChange() : setAsking(!asking))}
        className="link flex min-h-6 items-center gap-1.5 justify-self-start [&_svg]:size-3.5"
      >
        {revealed ? <Lock /> : <Eye />}
        {revealed ? "Mask again" : "Reveal this row"}
      </button>
      {asking && (
        <form
          className="grid gap-2 rounded-md bg-sunken p-3"
          onSubmit={(event) => {
            event.preventDefault();
            const fields = new FormData(event.currentTarget);
            void attempt(() => reveal(fields));
          }}
        >
          <RevealReason />
          {failure && <Notice tone="bad">{failure.message}</Notice>}
          <Button type="submit" variant="primary" busy={busy} className="justify-self-end">
            Reveal
          </Button>
        </form>
      )}
    </>
  );
}
