"use client";

import { Command } from "cmdk";
import { ChartColumn, FolderTree, ListChecks, type LucideIcon, Search, Table2, Users, Workflow } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { INNER_PAGES, SIDEBAR_PAGES } from "@/components/shell/pages";
import { Dialog } from "@/components/ui/dialog";
import { StateBadge } from "@/components/ui/status";
import { hasEveryWord, wordsOf } from "@/lib/model/match";
import type { SearchHit, SearchKind } from "@/lib/model/views/search";
import { useSearch } from "./use-search";

const ICONS: Record<SearchKind, LucideIcon> = {
  dataset: Table2,
  consumer: ChartColumn,
  pipeline: Workflow,
  owner: Users,
  schema: FolderTree,
  check: ListChecks,
};

interface Choice {
  link: string;
  name: string;
  Icon: LucideIcon;
  note?: string | null;
  tag: ReactNode;
}

function toChoice({ kind, name, detail, health, link }: SearchHit): Choice {
  const choice = { link, name, Icon: ICONS[kind] };
  if (health) return { ...choice, note: detail && `also ${detail}`, tag: <StateBadge state={health} /> };
  return kind === "consumer" ? { ...choice, tag: detail } : { ...choice, note: detail, tag: kind };
}

function pagesMatching(query: string): Choice[] {
  return [...SIDEBAR_PAGES, ...(query ? INNER_PAGES : [])]
    .filter(({ label }) => hasEveryWord(label, wordsOf(query)))
    .map(({ href, label, Icon }) => ({ link: href, name: label, Icon, tag: "page" }));
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [picked, setPicked] = useState<string>();
  const [isEntered, setEntered] = useState(false);
  const { query, hits, error } = useSearch(typed.trim());
  const isCurrent = query === typed.trim();
  const choices = [...pagesMatching(query), ...hits.map(toChoice)];
  const selected = (choices.find(({ link }) => link === picked) ?? choices[0])?.link;
  const [listedFor, setListedFor] = useState(query);
  if (listedFor !== query) {
    setListedFor(query);
    setPicked(undefined);
  }

  // The dialog would focus the list's frame, which comes first.
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);

  function open(link: string): void {
    router.push(link);
    onClose();
  }

  // Enter may come before the answer, and then means that answer's best match.
  useEffect(() => {
    if (!isEntered || !isCurrent) return;
    setEntered(false);
    if (selected) open(selected);
  });

  return (
    <Dialog title="Search" bare onClose={onClose}>
      <Command
        label="Search"
        loop
        shouldFilter={false}
        vimBindings={false}
        value={selected ?? ""}
        onValueChange={setPicked}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || isCurrent) return;
          event.preventDefault();
          setEntered(true);
        }}
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="size-4 shrink-0 text-muted" />
          <Command.Input
            ref={input}
            value={typed}
            onValueChange={setTyped}
            maxLength={200}
            placeholder="Search datasets, checks, pipelines, owners…"
            className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
          />
        </div>
        <Command.List className="max-h-[min(26rem,60vh)] scroll-py-1.5 overflow-y-auto p-1.5">
          {choices.map(({ link, name, Icon, note, tag }) => (
            <Command.Item
              key={link}
              value={link}
              onSelect={() => open(link)}
              className="flex cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-2 data-[selected=true]:bg-accent-soft"
            >
              <Icon className="size-4 shrink-0 text-muted" />
              <span className="min-w-0 flex-1 wrap-anywhere">
                <span className="mr-1 font-medium">{name}</span> {note && <span className="text-muted">{note}</span>}
              </span>
              <span className="flex text-xs text-muted capitalize">{tag}</span>
            </Command.Item>
          ))}
        </Command.List>
        {(error || choices.length === 0) && (
          <p role="status" className="px-4 pt-5 pb-8 text-center text-muted wrap-anywhere">
            {error ?? `Nothing is named like “${query}”. Try fewer or shorter words.`}
          </p>
        )}
        <p className="border-t px-4 py-2 text-xs text-muted max-sm:hidden">
          ↑ ↓ to choose · Enter to open · Esc to close
        </p>
      </Command>
    </Dialog>
  );
}
