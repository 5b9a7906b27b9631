"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";
import { LIMITS } from "@/lib/model/limits";
import { datasetApiPath } from "@/lib/model/links";

interface Target {
  name: string;
  environment: string;
}

interface NameFormProps {
  label: string;
  submit: string;
  busy?: boolean;
  value: string;
  onChange(value: string): void;
  onSubmit(): void;
}

function NameForm({ label, submit, busy, value, onChange, onSubmit }: NameFormProps): ReactNode {
  return (
    <form action={onSubmit} className="flex gap-2">
      <Input
        aria-label={label}
        placeholder={label}
        required
        maxLength={LIMITS.nameLength}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="flex-1"
      />
      <Button type="submit" busy={busy}>
        {submit}
      </Button>
    </form>
  );
}

function MergeDialog({
  name,
  environment,
  from,
  onClose,
}: Target & { from: string; onClose(merged: boolean): void }): ReactNode {
  const { send, busy, error } = useApi();
  async function merge(): Promise<void> {
    if (await send("POST", datasetApiPath(name, "/merge"), { environment, from })) onClose(true);
  }
  return (
    <Dialog title={`Merge ${from} into ${name}?`} onClose={() => onClose(false)}>
      <p className="text-muted wrap-anywhere">
        Its runs, checks, lineage and quarantined rows move here, and its name becomes an alias. This dataset keeps its
        owner, whose stewards will see those rows. A merge cannot be undone.
      </p>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="flex justify-end gap-2">
        <Button onClick={() => onClose(false)}>Cancel</Button>
        <Button variant="danger" busy={busy} onClick={merge}>
          Merge
        </Button>
      </div>
    </Dialog>
  );
}

export function MergeForm(target: Target): ReactNode {
  const [from, setFrom] = useState("");
  const [asking, setAsking] = useState(false);
  function close(merged: boolean): void {
    setAsking(false);
    if (merged) setFrom("");
  }
  return (
    <>
      <NameForm
        label="The other dataset's name"
        submit="Merge…"
        value={from}
        onChange={setFrom}
        onSubmit={() => setAsking(true)}
      />
      {asking && <MergeDialog {...target} from={from} onClose={close} />}
    </>
  );
}

export function AliasForm(target: Target): ReactNode {
  const { send, busy, error, errorCode } = useApi();
  const [alias, setAlias] = useState("");
  const [refused, setRefused] = useState<string>();
  const [merging, setMerging] = useState(false);
  async function add(): Promise<void> {
    const added = await send("POST", datasetApiPath(target.name, "/aliases"), {
      environment: target.environment,
      alias,
    });
    setRefused(added ? undefined : alias);
    if (added) setAlias("");
  }
  function close(merged: boolean): void {
    setMerging(false);
    if (merged) setAlias("");
  }
  return (
    <>
      <NameForm label="Another name" submit="Add alias" busy={busy} value={alias} onChange={setAlias} onSubmit={add} />
      {error && refused === alias && (
        <Notice tone={errorCode === "conflict" ? "warn" : "bad"}>
          {error}{" "}
          {errorCode === "conflict" && (
            <button type="button" className="link" onClick={() => setMerging(true)}>
              Merge them…
            </button>
          )}
        </Notice>
      )}
      {merging && <MergeDialog {...target} from={alias} onClose={close} />}
    </>
  );
}
