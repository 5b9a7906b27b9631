"use client";

import { type ReactNode, useState, useSyncExternalStore } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";

export interface ApiFormProps<Answer> {
  method: "POST" | "PATCH";
  path: string;
  /** Without it the fields are sent as they are. */
  toBody?(fields: FormData): object;
  submit: string;
  /** The button spans the form. */
  wide?: boolean;
  /** Shown once the call has succeeded. */
  confirmation?: string;
  onDone?(answer: Answer, form: HTMLFormElement): void;
  onCancel?(): void;
  children: ReactNode;
}

const neverChanges = (): (() => void) => () => undefined;

export function ApiForm<Answer = object>(props: ApiFormProps<Answer>): ReactNode {
  const { method, path, toBody = Object.fromEntries, submit, wide, confirmation, onDone, onCancel, children } = props;
  const { send, busy, error } = useApi();
  const [done, setDone] = useState(false);
  // Until scripts have loaded the browser would submit the form itself, with the password in the URL.
  const hydrated = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );

  async function sendForm(form: HTMLFormElement): Promise<void> {
    setDone(false);
    const answer = await send<Answer>(method, path, toBody(new FormData(form)));
    if (!answer) return;
    setDone(true);
    onDone?.(answer, form);
  }

  return (
    <form
      className="grid gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        void sendForm(event.currentTarget);
      }}
    >
      {children}
      {error && <Notice tone="bad">{error}</Notice>}
      {done && confirmation && <Notice tone="good">{confirmation}</Notice>}
      <div className={wide ? "grid" : onCancel ? "flex justify-end gap-2" : "flex"}>
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant="primary" busy={busy} disabled={!hydrated}>
          {submit}
        </Button>
      </div>
    </form>
  );
}
