"use client";

import clsx from "clsx";
import { LogOut, Menu, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { Fragment, type ReactNode, useState } from "react";
import { SearchButton } from "@/components/search/search-button";
import { Link } from "@/components/ui/link";
import { useApi } from "@/components/ui/use-api";
import { EnvironmentSelect } from "./environment-select";
import { PAGE_GROUPS, type PageLink, SETUP_PAGES, sectionOf } from "./pages";
import { ThemeSwitch } from "./theme-switch";

interface SidebarProps {
  user: { name: string; role: string };
  environment: string;
  environments: string[];
}

function PageList({ pages, path }: { pages: PageLink[]; path: string }): ReactNode {
  return pages.map(({ href, label, Icon }) => (
    <Link
      key={href}
      href={href}
      aria-current={href === sectionOf(path) ? "page" : undefined}
      className="flex h-control shrink-0 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-sunken hover:text-ink aria-[current]:bg-accent-soft aria-[current]:text-accent"
    >
      <Icon className="size-4" />
      {label}
    </Link>
  ));
}

export function Sidebar({ user, environment, environments }: SidebarProps): ReactNode {
  const path = usePathname();
  // On a phone the menu is open only for the page it was opened on, so following a link closes it.
  const [openOn, setOpenOn] = useState<string>();
  const isOpen = openOn === path;
  const { send } = useApi();
  return (
    <header className="sticky top-0 z-20 flex max-h-dvh shrink-0 flex-col gap-3 overflow-y-auto border-b bg-surface p-3 md:h-dvh md:w-56 md:border-r md:border-b-0">
      <div className="flex items-center justify-between">
        <Link href="/" className="flex items-center gap-2 px-1.5 text-base font-semibold tracking-tight">
          <img src="/icon.svg" alt="" width={24} height={24} />
          Sluice
        </Link>
        <button
          type="button"
          aria-label="Menu"
          aria-expanded={isOpen}
          onClick={() => setOpenOn(isOpen ? undefined : path)}
          className="icon-button pointer-coarse:-my-1.5 md:hidden"
        >
          {isOpen ? <X /> : <Menu />}
        </button>
      </div>
      <div className={clsx("flex-1 flex-col gap-3 md:flex", isOpen ? "flex" : "hidden")}>
        <SearchButton />
        {environments.length > 1 && <EnvironmentSelect current={environment} all={environments} />}
        <nav aria-label="Pages" className="flex flex-1 flex-col gap-0.5">
          {PAGE_GROUPS.map(({ heading, pages }, index) => (
            <Fragment key={index}>
              {heading && <p className="px-2.5 pt-3 pb-0.5 text-xs text-muted">{heading}</p>}
              <PageList pages={pages} path={path} />
            </Fragment>
          ))}
          <span className="min-h-3 flex-1" />
          <PageList pages={SETUP_PAGES} path={path} />
        </nav>
        <div className="flex items-center border-t pt-3 pl-2.5">
          <p className="min-w-0 flex-1 text-xs">
            <span className="block truncate font-medium" title={user.name}>
              {user.name}
            </span>
            <span className="text-muted capitalize">{user.role}</span>
          </p>
          <ThemeSwitch />
          <button
            type="button"
            aria-label="Sign out"
            title="Sign out"
            onClick={() => send("DELETE", "/api/v1/session")}
            className="icon-button"
          >
            <LogOut />
          </button>
        </div>
      </div>
    </header>
  );
}
