"use client";

import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Field, Input, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/components/ui/use-api";
import { useAttempt } from "@/components/ui/use-attempt";
import { type Engine, parseConnectionUrl, URL_FORMS } from "@/lib/model/connection";
import { isSameRecipient } from "@/lib/model/connection-url";
import { type ConnectionTest, type ConnectionView, ENGINES } from "@/lib/model/views/connections";
import { AS_TYPED, EngineFields } from "./engine-fields";
import { ENGINE_SPECS } from "./engines";
import { textOf, urlOf, type Values, valuesOf } from "./form-values";
import { CONNECTIONS_API, connectionApiPath } from "./paths";

interface ConnectionFormProps {
  /** Without it, the form adds one. */
  connection?: ConnectionView;
  onSaved(saved: ConnectionView): void;
  onCancel(): void;
}

function orMessage<Result>(work: () => Result): { result?: Result; fault?: string } {
  try {
    return { result: work() };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}

export function ConnectionForm({ connection, onSaved, onCancel }: ConnectionFormProps): ReactNode {
  const address = connection?.address;
  const [name, setName] = useState(connection?.name ?? "");
  const [values, setValues] = useState<Values>(() => (address ? valuesOf(address) : { engine: "postgresql" }));
  // Set while the URL takes the fields' place.
  const [url, setUrl] = useState<string>();
  const [dropsSecret, setDropsSecret] = useState(false);
  // What was last tried. An edit outdates what came of it.
  const [tried, setTried] = useState<{ state: string; by: "test" | "save"; fault?: string; test?: ConnectionTest }>();
  const [saving, testing] = [useApi(), useAttempt()];
  const form = useRef<HTMLFormElement>(null);
  const state = JSON.stringify([name, values, url, dropsSecret]);
  const isKept = address && orMessage(() => isSameRecipient(urlOf(values), parseConnectionUrl(address))).result;
  const typedSecret = url === undefined ? values.secret : orMessage(() => valuesOf(url)).result?.secret;
  const hasStored = connection?.hasSecret && !dropsSecret;

  function draftFor(by: "test" | "save"): object | undefined {
    const { result, fault } = orMessage(() => url ?? textOf(values));
    setTried({ state, by, fault });
    return fault ? undefined : { url: result, secret: dropsSecret && !typedSecret ? "" : undefined };
  }

  async function test(): Promise<void> {
    // A test needs no name.
    const fields = [...(form.current?.querySelectorAll<HTMLInputElement>("input:not([name=name])") ?? [])];
    const body = fields.every((field) => field.reportValidity()) && draftFor("test");
    if (!body) return;
    const path = `${connection ? connectionApiPath(name) : CONNECTIONS_API}/test`;
    const outcome = await testing.attempt(() => callApi<ConnectionTest>({ method: "POST", path, body }));
    setTried({ state, by: "test", test: outcome });
  }

  async function save(): Promise<void> {
    const draft = draftFor("save");
    if (!draft) return;
    const saved = connection
      ? await saving.send<ConnectionView>("PATCH", connectionApiPath(name), draft)
      : await saving.send<ConnectionView>("POST", CONNECTIONS_API, { name, ...draft });
    if (saved) onSaved(saved);
  }

  function switchForm(): void {
    setUrl(url === undefined ? (orMessage(() => textOf(values)).result ?? "") : undefined);
    if (url) setValues(orMessage(() => valuesOf(url)).result ?? values);
  }

  const current = tried?.state === state ? tried : undefined;
  const problem = current && (current.fault ?? (current.by === "save" ? saving.error : testing.failure?.message));
  return (
    <form
      ref={form}
      className="grid gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      {!connection && (
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label="Name" hint="As contracts will call it.">
            <Input
              {...AS_TYPED}
              name="name"
              required
              maxLength={63}
              placeholder="warehouse"
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
          </Field>
          {url === undefined && (
            <Field label="Engine">
              <Select value={values.engine} onChange={({ target }) => setValues({ engine: target.value as Engine })}>
                {ENGINES.map((engine) => (
                  <option key={engine} value={engine}>
                    {ENGINE_SPECS[engine].label}
                  </option>
                ))}
              </Select>
            </Field>
          )}
        </div>
      )}
      {url === undefined ? (
        <EngineFields
          values={values}
          onChange={setValues}
          stored={hasStored ? (isKept ? "kept" : "notKept") : "none"}
        />
      ) : (
        <Field
          label="URL"
          hint={hasStored ? "Without a secret in it, the stored one is kept for the same host and user." : undefined}
        >
          <Input
            {...AS_TYPED}
            required
            className="font-mono text-xs"
            placeholder={URL_FORMS[values.engine]}
            value={url}
            onChange={({ target }) => setUrl(target.value)}
          />
        </Field>
      )}
      <div className="flex flex-wrap items-center justify-between gap-2 text-xs">
        <button type="button" className="link" onClick={switchForm}>
          {url === undefined ? (connection ? "Edit as a URL" : "Paste a URL instead") : "Use the fields instead"}
        </button>
        {!connection?.hasSecret && <span className="text-muted">The secret is encrypted, and never shown again.</span>}
        {connection?.hasSecret && !ENGINE_SPECS[values.engine].secret.required && (
          <label className="flex items-center gap-2">
            <input
              type="checkbox"
              className="size-3.5 accent-accent"
              checked={dropsSecret}
              onChange={({ target }) => setDropsSecret(target.checked)}
            />
            Sign in without a secret
          </label>
        )}
      </div>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {current?.test && <Notice tone={current.test.ok ? "good" : "bad"}>{current.test.sentence}</Notice>}
      <div className="mt-1 flex gap-2">
        <Button className="mr-auto" busy={testing.busy} onClick={test}>
          Test
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" busy={saving.busy}>
          {connection ? "Save" : "Add connection"}
        </Button>
      </div>
    </form>
  );
}
