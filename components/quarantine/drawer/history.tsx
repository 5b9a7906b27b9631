import type { ReactNode } from "react";
import { useAct } from "@/components/quarantine/actions/acting";
import { UndoButton } from "@/components/quarantine/actions/undo-button";
import { CommentField } from "@/components/quarantine/tasks/simple";
import { Change } from "@/components/quarantine/value";
import { Ago } from "@/components/ui/ago";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useAttempt } from "@/components/ui/use-attempt";
import type { RowDetail } from "@/lib/model/views/quarantine-rows";

const ENTRY =
  "relative flex items-start gap-2 pl-4 before:absolute before:top-2 before:-left-1 before:size-1.75 before:rounded-full before:bg-faint";

function CommentForm({ id }: { id: number }): ReactNode {
  const act = useAct();
  const { attempt, busy, failure } = useAttempt();
  return (
    <form
      className="mt-1 grid gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const text = new FormData(form).get("text");
        void attempt(() => act("comment", { filter: { ids: [id] }, text }).then(() => form.reset()));
      }}
    >
      <CommentField />
      {failure && <Notice tone="bad">{failure.message}</Notice>}
      <Button type="submit" busy={busy} className="justify-self-end">
        Add comment
      </Button>
    </form>
  );
}

export function History({ row }: { row: RowDetail }): ReactNode {
  return (
    <>
      <ol className="ml-1 grid grid-cols-1 gap-2.5 border-l wrap-anywhere">
        <li className={ENTRY}>
          <div>
            <p>Quarantined.</p>
            <p className="text-xs text-muted">
              {row.run} · <Ago time={row.at} />
            </p>
          </div>
        </li>
        {row.history.map(({ at, by, text, note, action, changes, undoable }, index) => (
          <li key={index} className={ENTRY}>
            <div className="grid min-w-0 flex-1 gap-0.5">
              <p>{text}</p>
              {changes.map(({ column, before, after }) => (
                <p key={column}>
                  <span className="font-mono text-xs text-muted">{column}</span>{" "}
                  <Change before={before} after={after} />
                </p>
              ))}
              {note && <p className="rounded-md bg-sunken px-2.5 py-1.5 whitespace-pre-wrap">{note}</p>}
              <p className="text-xs text-muted">
                {by} · <Ago time={at} />
              </p>
            </div>
            {undoable && action !== null && <UndoButton action={action} row={row.id} />}
          </li>
        ))}
      </ol>
      {row.state === "pending" && <CommentForm id={row.id} />}
    </>
  );
}
