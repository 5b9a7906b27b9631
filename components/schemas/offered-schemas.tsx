"use client";

import { LoaderCircle } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { connectionApiPath } from "@/components/connections/paths";
import { Button, buttonClass } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Badge } from "@/components/ui/status";
import { useAnswer } from "@/components/ui/use-answer";
import { useApi } from "@/components/ui/use-api";
import { counted } from "@/lib/model/format";
import { hasEveryWord, wordsOf } from "@/lib/model/match";
import { schemaLink } from "@/lib/model/schemas/vocabulary";
import type { Page } from "@/lib/model/views/common";
import type { OfferedSchema, SchemaView } from "@/lib/model/views/schemas";

const SHOWN = 12;

function Row({ connection, name, monitoredAs }: OfferedSchema & { connection: string }): ReactNode {
  const router = useRouter();
  const { send, busy, error } = useApi();
  const [isLeaving, setLeaving] = useState(false);
  async function monitor(): Promise<void> {
    const schema = await send<SchemaView>("POST", "/api/v1/schemas", { connection, schema: name });
    setLeaving(schema !== undefined);
    if (schema) router.push(schemaLink(schema.id));
  }
  return (
    <li className="grid gap-2 border-t px-4 py-2">
      <div className="flex items-center gap-2">
        <span className="min-w-0 font-medium wrap-anywhere">{name}</span>
        {monitoredAs !== null && <Badge tone="good">Monitored</Badge>}
        <span className="flex-1" />
        {monitoredAs === null ? (
          <Button aria-label={`Monitor ${name}`} busy={busy || isLeaving} onClick={monitor}>
            Monitor
          </Button>
        ) : (
          <Link aria-label={`Open ${name}`} href={schemaLink(monitoredAs)} className={buttonClass("quiet")}>
            Open
          </Link>
        )}
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
    </li>
  );
}

/** The browser asks for them, so that an engine which is slow or down does not hold up the page. */
export function OfferedSchemas({ connection }: { connection: string }): ReactNode {
  const [tries, setTries] = useState(0);
  const [search, setSearch] = useState("");
  const call = { method: "GET", path: `${connectionApiPath(connection)}/schemas` } as const;
  const { answer, error } = useAnswer<Page<OfferedSchema>>(call, { version: tries });
  if (error) {
    return (
      <div className="grid justify-items-start gap-2 px-4 pb-4">
        <Notice tone="warn">Its schemas could not be listed. {error}</Notice>
        <Button onClick={() => setTries(tries + 1)}>Try again</Button>
      </div>
    );
  }
  if (!answer) {
    return (
      <p role="status" className="flex items-center gap-2 px-4 pb-4 text-muted">
        <LoaderCircle className="size-4 animate-spin" /> Asking {connection} for its schemas
      </p>
    );
  }
  const found = answer.items.filter(({ name }) => hasEveryWord(name.toLowerCase(), wordsOf(search)));
  const none = search ? "No schema has such a name." : "Its user sees no schema.";
  return (
    <>
      {answer.items.length > SHOWN && (
        <div className="px-4 pb-3">
          <Input
            type="search"
            aria-label="Find a schema"
            placeholder="Find a schema"
            className="w-full sm:w-64"
            onChange={({ target }) => setSearch(target.value)}
          />
        </div>
      )}
      <ul>
        {found.slice(0, SHOWN).map((schema) => (
          <Row key={schema.name} connection={connection} {...schema} />
        ))}
      </ul>
      {(found.length === 0 || found.length > SHOWN) && (
        <p className="border-t px-4 py-3 text-muted">
          {found.length === 0 ? none : `Search to find ${counted(found.length - SHOWN, "more schema")}.`}
        </p>
      )}
    </>
  );
}
