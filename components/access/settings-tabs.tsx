"use client";

import { usePathname } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { Tabs } from "@/components/ui/tabs";

const FOR_ALL = [
  { label: "Account", href: "/settings" },
  { label: "API tokens", href: "/settings/tokens" },
  { label: "Owners", href: "/settings/owners" },
];
const FOR_ADMINS = [
  { label: "Users", href: "/settings/users" },
  { label: "Teams", href: "/settings/teams" },
  { label: "Connections", href: "/settings/connections" },
  { label: "Workers", href: "/settings/workers" },
  { label: "Channels", href: "/settings/channels" },
  { label: "Deliveries", href: "/settings/deliveries" },
  { label: "Audit log", href: "/settings/audit" },
];

export function SettingsTabs({ isAdmin }: { isAdmin: boolean }): ReactNode {
  // A page below a tab, such as one connection's, belongs to that tab.
  const path = usePathname().split("/", 3).join("/");
  const tabs = isAdmin ? [...FOR_ALL, ...FOR_ADMINS] : FOR_ALL;
  // On a phone the later tabs are off the screen.
  useEffect(() => {
    const current = document.querySelector(`nav[aria-label="Settings"] a[href="${CSS.escape(path)}"]`);
    current?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [path]);
  return <Tabs label="Settings" choices={tabs.map((tab) => ({ ...tab, current: tab.href === path }))} />;
}
