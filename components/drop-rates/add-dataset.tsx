"use client";

import { Command } from "cmdk";
import { type ReactNode, useEffect, useState } from "react";
import { UNREACHABLE } from "@/components/ui/use-api";
import { formatRate } from "@/lib/model/format";
import { withQuery } from "@/lib/model/links";
import type { ListedDataset } from "@/lib/model/views/dataset-list";
import { useChosen } from "./comparison";

const SUGGESTIONS = 8;

interface Found {
  /** The text that this answers. */
  q: string;
  items: ListedDataset[];
  error?: string;
}

function useDatasetSearch(q: string, environment: string | undefined): Found | undefined {
  const [found, setFound] = useState<Found>();
  useEffect(() => {
    if (!q) return;
    const asking = new AbortController();
    const query = { environment, q, sort: "dropRate", checks: "false", limit: 2 * SUGGESTIONS };
    fetch(withQuery("/api/v1/datasets", query), asking)
      .then((response) => response.json())
      .then(({ items = [], error }) => setFound({ q, items, error: error?.message }))
      .catch(() => asking.signal.aborted || setFound({ q, items: [], error: UNREACHABLE }));
    return () => asking.abort();
  }, [q, environment]);
  return q ? found : undefined;
}

export function AddDataset({ environment }: { environment?: string }): ReactNode {
  const { names, choose } = useChosen();
  const [typed, setTyped] = useState("");
  const [picked, setPicked] = useState<string>();
  const found = useDatasetSearch(typed.trim(), environment);
  const offered = found?.items.filter(({ name }) => !names.includes(name)).slice(0, SUGGESTIONS) ?? [];
  function add(name: string): void {
    choose([...names, name]);
    setTyped("");
  }
  return (
    <Command
      label="Add a dataset to compare"
      shouldFilter={false}
      vimBindings={false}
      value={(offered.find(({ name }) => name === picked) ?? offered[0])?.name ?? ""}
      onValueChange={setPicked}
      onKeyDown={(event) => {
        if (event.key === "Escape") setTyped("");
        // The list on show still answers what was typed before.
        if (event.key === "Enter" && found?.q !== typed.trim()) event.preventDefault();
      }}
      className="relative max-sm:w-full"
    >
      <Command.Input
        value={typed}
        onValueChange={setTyped}
        onBlur={() => setTyped("")}
        placeholder="Add a dataset…"
        className="h-control w-full rounded-md border border-line-strong bg-surface px-2.5 placeholder:text-muted sm:w-56"
      />
      <Command.List
        hidden={!found}
        onMouseDown={(event) => event.preventDefault()}
        className="absolute z-10 mt-1 w-full rounded-md border bg-surface p-1 shadow-lg sm:w-80"
      >
        {offered.map(({ name, dropRate }) => (
          <Command.Item
            key={name}
            value={name}
            onSelect={() => add(name)}
            className="flex cursor-pointer justify-between gap-3 rounded px-2 py-1.5 wrap-anywhere aria-selected:bg-sunken"
          >
            {name}
            <span className="numeric text-muted">{dropRate === null ? "no counts" : formatRate(dropRate)}</span>
          </Command.Item>
        ))}
        {offered.length === 0 && (
          <p className="px-2 py-1.5 text-muted">{found?.error ?? "No other dataset matches."}</p>
        )}
      </Command.List>
    </Command>
  );
}
